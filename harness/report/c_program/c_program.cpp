#include "harness/report/c_program/c_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include "harness/report/c_program/c_steps.h"
#include "harness/report/c_program/c_text.h"
#include "harness/report/prose.h"
#include "harness/support/embedded_file.h"
#include "harness/support/error.h"
#include "harness/support/strings.h"

namespace pmusim {

std::span<const EmbeddedFile> c_program_runtime();

namespace c_program {
namespace {

// Without what stands between `#ifdef WITH_...` and its `#endif`, for parts that are not needed.
std::string runtime_with(const std::set<std::string>& parts) {
  constexpr std::string_view kIfdef = "#ifdef ";
  std::string source;
  for (const EmbeddedFile& file : c_program_runtime()) {
    bool is_in_part = false;
    bool keeps = true;
    for (std::string_view rest = file.text; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (line.starts_with("#ifdef WITH_")) {
        is_in_part = true;
        keeps = parts.contains(std::string(line.substr(kIfdef.size())));
      } else if (is_in_part && line == "#endif") {
        is_in_part = false;
        keeps = true;
      } else if (keeps) {
        source.append(line).push_back('\n');
      }
    }
  }
  return source;
}

class Comment {
 public:
  void paragraph(std::string_view text) {
    lines_ += lines_.empty() ? "" : "\n";
    lines_ += wrapped("", comment_text(text), 0);
  }
  void item(std::string_view text) { lines_ += wrapped("  - ", comment_text(text), 4); }
  void verbatim(std::string_view text) { lines_ += text; }

  std::string text() const {
    std::string comment = "/*\n";
    for (std::string_view rest = lines_; !rest.empty();) {
      const std::string_view line = take_line(rest);
      comment += line.empty() ? " *\n" : fmt::format(" * {}\n", line);
    }
    return comment + " */\n";
  }

 private:
  std::string lines_;
};

bool fails(const Outcome& outcome, Check check) {
  return std::ranges::count(outcome.violations, check, &Violation::check) != 0;
}

void tell_of_the_run(Comment& comment, const Setup& setup, const Outcome& outcome,
                     const Provenance& provenance) {
  const std::string about(trimmed(setup.scenario.about));
  for (const std::string_view line : split(about, '\n')) {
    if (!line.empty()) {
      comment.paragraph(line);
    }
  }
  // The file is to be mailed, so it names no folder of the user's.
  const std::string folder = setup.scenario.file.parent_path().string() + '/';
  const std::string_view label = provenance.label;
  comment.paragraph(fmt::format(
      "pmusim wrote this program from the scenario {}. On a simulated {} with {}{}, the scenario "
      "{}",
      label.substr(label.starts_with(folder) ? folder.size() : 0), setup.profile.name,
      provenance.kernel,
      provenance.patches.empty() ? "" : fmt::format(" and {} patch(es)", provenance.patches.size()),
      outcome.verdict == Verdict::fail   ? "fails:"
      : outcome.verdict == Verdict::pass ? "passes."
                                         : "is inconclusive."));
  constexpr std::size_t kMostViolations = 5;
  for (const Violation& violation :
       std::span(outcome.violations).first(std::min(kMostViolations, outcome.violations.size()))) {
    comment.item(fmt::format("{}: {}", check_name(violation.check), violation.message));
  }
}

void tell_of_the_program(Comment& comment, const CSteps& steps, const Outcome& outcome) {
  comment.paragraph(
      "WARNING: this program may crash or hang the kernel. Run it only on a test machine.");
  if (!steps.changes.empty()) {
    comment.paragraph(
        "WARNING: it changes the machine, and needs root. It undoes this when it exits, but cannot "
        "after SIGKILL or a crash. It");
    std::ranges::for_each(steps.changes, [&](const std::string& each) { comment.item(each); });
  }
  comment.verbatim("\n  gcc -O2 -Wall -Wextra -Werror -pthread -o repro THIS_FILE.c\n");
  comment.verbatim("  sudo ./repro [SECONDS]\n");
  comment.paragraph(fmt::format(
      "It runs the steps at the end of this file {}. It exits with 1 if a count or a time falls, "
      "leaps or does not fit the work, or if samples stop; with 4 if the machine lacks the PMU or "
      "the privilege; and else with 0. It has no true counts, so a small error passes{}.",
      steps.parts.contains("WITH_LUCK")
          ? "again and again for 10 seconds, or for SECONDS, since they need luck"
          : "twice, or for SECONDS",
      steps.has_expectations ? ", and it leaves out the scenario's `expect` steps" : ""));
  const bool shows_in_log = std::ranges::any_of(
      std::array{Check::no_warn, Check::no_crash, Check::no_hang, Check::no_unknown_nmi},
      [&](Check check) { return fails(outcome, check); });
  comment.paragraph(fmt::format(
      "{}Watch dmesg for warnings, crashes and unknown NMIs. A use after free may show only with "
      "KASAN, and a leak only with kmemleak.",
      shows_in_log ? "This failure shows in the kernel's log. " : ""));
  comment.paragraph(steps.unforced.empty() ? "It can force every step." : "It cannot force these:");
  std::ranges::for_each(steps.unforced, [&](const std::string& each) { comment.item(each); });
}

std::string scenario_variable(const Setup& setup, const std::vector<CEvent>& events,
                              const CSteps& steps, const Outcome& outcome) {
  std::string text = "static const struct scenario scenario = {\n\t.events = (struct event *[]){\n";
  for (const CEvent& event : events) {
    text += event.is_left_out ? "" : fmt::format("\t\t&{},\n", event.variable);
  }
  text += fmt::format("\t\tNULL\n\t}},\n\t.steps = steps,\n\t.tasks = {},\n\t.cpus = {},\n",
                      setup.scenario.tasks.size(), setup.scenario.cpu_count);
  if (setup.profile.core_types.size() > 1) {
    text += "\t.core_pmus = (const char *[]){";
    for (const unsigned type : setup.core_types) {
      text += fmt::format(" {},", c_string("cpu_" + setup.profile.core_types[type].name));
    }
    text += " },\n";
  }
  if (std::ranges::any_of(events, &CEvent::needs_vendor)) {
    text += fmt::format("\t.vendor = \"{}\",\n",
                        setup.profile.vendor == model::Vendor::intel ? "Intel" : "AMD");
  }
  text += steps.parts.contains("WITH_LUCK") ? "\t.needs_luck = true,\n" : "";
  text += steps.unplugs ? "\t.unplugs = true,\n" : "";
  text += fails(outcome, Check::expect) ? "\t.doubts_refusals = true,\n" : "";
  return text + "};\n";
}

}  // namespace

void check_is_for_linux(const Scenario& scenario) {
  if (!scenario.driver.text.empty() && scenario.driver.text != "linux") {
    throw InputError(scenario.driver.place,
                     fmt::format("--c-program writes a program for Linux's perf, and this "
                                 "scenario's driver is {}",
                                 in_quotes(scenario.driver.text)));
  }
}

Program make_program(const MachineView& machine, const Outcome& outcome,
                     const Provenance& provenance) {
  const std::vector<CEvent> events = c_events(machine);
  CSteps steps = c_steps(machine.setup, events);
  Comment comment;
  tell_of_the_run(comment, machine.setup, outcome, provenance);
  tell_of_the_program(comment, steps, outcome);
  std::string source = fmt::format("{}#define EVENTS {}\n\n{}", comment.text(), events.size(),
                                   runtime_with(steps.parts));
  for (const CEvent& event : events) {
    source += event.definition;
  }
  source += steps.tables;
  source += scenario_variable(machine.setup, events, steps, outcome);
  return {std::move(source), std::move(steps.unforced)};
}

}  // namespace c_program
}  // namespace pmusim
