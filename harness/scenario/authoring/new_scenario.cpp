#include "harness/scenario/authoring/new_scenario.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "harness/machine/setup.h"
#include "harness/scenario/format_files.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/support/descriptor.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

constexpr std::string_view kSchemaHint =
    "# yaml-language-server: $schema=pmusim.schema.json\n"
    "# Editors complete and check the keys after `pmusim schema > pmusim.schema.json`.\n";

Node scalar_node(const std::string& text, const std::string& option) {
  return {.kind = Node::Kind::scalar, .place = {option}, .text = text};
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return ("." / file).parent_path();
}

// A profile's path starts from the folder of the file that names it.
std::string cpu_as_seen_from(const std::filesystem::path& file, const std::string& cpu) {
  if (!std::filesystem::is_regular_file(cpu) || std::ranges::count(builtin_profiles(), cpu) != 0 ||
      std::filesystem::path(cpu).is_absolute()) {
    return cpu;
  }
  const std::string path = std::filesystem::proximate(cpu, folder_of(file));
  return path.find_first_of("./") == std::string::npos ? "./" + path : path;
}

std::string with_value(std::string text, const std::string& key, const std::string& value) {
  const std::size_t start = text.find('\n' + key + ": ") + key.size() + 3;
  return text.replace(start, text.find('\n', start) - start, one_line(scalar_node(value, "")));
}

// Lets each event happen and reads it.
std::string scenario_of_events(const std::vector<std::string>& lists) {
  const Node events = scalar_node(fmt::format("{}", fmt::join(lists, ",")), "--event");
  Node document = parse_document("{cpu: skylake-x, steps: [], events: }", "");
  document.items.back() = events;
  const Setup setup(read_scenario(document, {}));
  std::string counts;
  std::string reads;
  for (const record::EventFacts& event : setup.facts) {
    const std::string name = one_line(scalar_node(event.name, ""));
    if (event.source == record::EventFacts::Source::counter) {
      counts += fmt::format("  - count: {{{}: 1000}}\n", name);
    }
    reads += fmt::format("  - read: {}\n", name);
  }
  return fmt::format(R"(about: Each event happens, and is read.
cpu: skylake-x

# As given to `perf record -e`. An event goes by its name= term, or else by its spelling.
events: {}

# Every count and sample is checked against what really happened.
steps:
{}  - run: {{cycles: 10us}}
{})",
                     one_line(events), counts, reads);
}

// Refuses a template that the processor cannot run, so that the user does not meet that later.
void check_fit(const std::string& text, const std::filesystem::path& file) {
  try {
    const Setup setup(parse_scenario(text, file).scenario);
    for (const record::EventFacts& event : setup.facts) {
      if (event.precise_level > 0 && setup.profile.core_types.front().pebs_counters == 0) {
        throw InputError(fmt::format("{} has no PEBS, which the event {} needs", setup.profile.name,
                                     event.name));
      }
    }
  } catch (const InputError& error) {
    throw InputError(error.cause());  // its place is in a file that is never written
  }
}

}  // namespace

std::string new_scenario_text(const NewScenario& request) {
  if (!std::filesystem::is_directory(folder_of(request.file))) {
    throw InputError({request.file.string()}, "its folder does not exist");
  }
  if (!request.events.empty() && request.template_name) {
    throw InputError("a template has events of its own; give --event or --template, not both");
  }
  std::string text =
      request.events.empty()
          ? std::string(template_text({request.template_name.value_or("read"), {"--template"}}))
          : scenario_of_events(request.events);
  if (request.cpu) {
    load_profile(scalar_node(*request.cpu, "--cpu"), "");
    text = with_value(text, request.is_profile() ? "base" : "cpu",
                      cpu_as_seen_from(request.file, *request.cpu));
  }
  if (!request.is_profile()) {
    check_fit(text.insert(0, kSchemaHint), request.file);
  }
  return text;
}

// The empty file holds the name, so that not even another process's new file is overwritten.
void write_new_file(const std::filesystem::path& file, const std::string& text) {
  if (!Descriptor(open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)).is_open()) {
    const std::string cause = errno == EEXIST ? "it exists already, and `new` never overwrites"
                                              : "cannot write: " + last_system_error();
    throw InputError({file.string()}, cause);
  }
  try {
    write_file(file, text);
  } catch (const InputError&) {
    std::filesystem::remove(file);
    throw;
  }
}

}  // namespace pmusim
