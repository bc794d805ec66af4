#include "harness/search/triage/known_findings.h"

#include <fmt/core.h>

#include <set>

#include "harness/run/runner.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/support/embedded_file.h"

namespace pmusim {
std::span<const EmbeddedFile> finding_files();
}

namespace pmusim::causes {
namespace fs = std::filesystem;
namespace {

std::set<fs::path> scenarios_under(const fs::path& folder) {
  std::set<fs::path> files;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".yaml" || entry.path().extension() == ".yml") {
        files.insert(entry.path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot read the findings in {}: {}", folder.string(), error.code().message()));
  }
  return files;
}

// The first schedule that fails, if the example leaves a choice.
Schedule schedule_of(const KnownFindings::Example& example, const Testbed& testbed,
                     const std::function<bool()>& should_stop) {
  if (example.document.find("schedule") == nullptr &&
      one_line(example.document).find("anywhere") == std::string::npos) {
    return {};
  }
  Runner runner(example.document, example.file, testbed);
  runner.should_stop = should_stop;
  return runner.run().schedule;
}

}  // namespace

KnownFindings::KnownFindings(const std::vector<fs::path>& folders) {
  for (const EmbeddedFile& file : finding_files()) {
    add(parse_document(file.text, std::string(file.name)), file.name);
  }
  for (const fs::path& folder : folders) {
    for (const fs::path& file : scenarios_under(folder)) {
      add(load_document(file), file);
    }
  }
}

void KnownFindings::add(const Node& document, const fs::path& file) {
  std::vector<Node> documents = {document.map("a scenario")};
  if (const Node* cases = document.find("cases")) {
    for (const Node& overrides : cases->items) {
      documents.push_back(with_overrides(document, overrides.map("a case")));
    }
  }
  for (Node& each : documents) {
    if (const Scenario scenario = read_scenario(each, file);
        scenario.fails && scenario.uses_kernel()) {
      examples_.push_back({file.stem(), file, std::move(each)});
    }
  }
}

void KnownFindings::study(const Testbed& testbed, const std::function<bool()>& should_stop) {
  for (Example& example : examples_) {
    if (should_stop && should_stop()) {
      return;
    }
    try {
      example.cause = diagnose(
          {example.document, example.file, schedule_of(example, testbed, should_stop)}, testbed);
    } catch (const InputError&) {
      example.cause.reset();  // it names what this kernel lacks
    } catch (const std::invalid_argument&) {
      example.cause.reset();  // it has more CPUs than the platform
    }
  }
}

std::optional<std::string> KnownFindings::name_of(const Cause& cause) const {
  std::vector<Cause> causes;
  std::vector<const Example*> explaining;
  for (const Example& example : examples_) {
    if (example.cause && explains(*example.cause, cause)) {
      causes.push_back(*example.cause);
      explaining.push_back(&example);
    }
  }
  const std::optional<std::size_t> index = closest(cause, causes);
  return index ? std::optional(explaining[*index]->name) : std::nullopt;
}

}  // namespace pmusim::causes
