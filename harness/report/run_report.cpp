#include "harness/report/run_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/report/prose.h"
#include "harness/report/sites.h"
#include "harness/run/ring_filter.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kValueColumn = 10;

std::string headline(const Outcome& outcome, const Provenance& provenance) {
  const std::vector<std::string> checks = failed_check_names(outcome);
  return wrapped(
      upper_case(verdict_name(outcome.verdict)) + ' ',
      provenance.label + (checks.empty() ? "" : fmt::format(": {}", fmt::join(checks, ", "))), 2,
      {provenance.label});
}

std::string totals_text(const Setup& setup, const Outcome& outcome) {
  constexpr std::size_t kMostEvents = 12;
  std::string text;
  for (const std::string& caveat : outcome.caveats) {
    text += wrapped("  note: ", caveat, 4);
  }
  for (std::size_t event = 0; event < outcome.events.size() && event < kMostEvents; ++event) {
    const EventTotals& totals = outcome.events[event];
    std::string line = fmt::format("{} ends at {}, truth {}", setup.facts[event].name,
                                   count_text(totals.count), count_text(totals.truth));
    line += setup.facts[event].is_sampling ? ", " + counted(totals.samples, "sample") : "";
    line += totals.lost > 0 ? fmt::format(", {} lost", totals.lost) : "";
    text += wrapped("  ", line, 4);
  }
  if (outcome.events.size() > kMostEvents) {
    text += fmt::format("  and {}; --json has all\n",
                        counted(outcome.events.size() - kMostEvents, "more event"));
  }
  if (outcome.verdict != Verdict::skip) {
    text += fmt::format("  {} in {}\n", counted(outcome.totals.nmis, "NMI"),
                        counted(outcome.totals.cycles, "cycle"));
  }
  if (const std::optional<SearchTotals>& search = outcome.search) {
    text += wrapped("  ",
                    fmt::format("`anywhere` was tried at every point: {}, {} failing",
                                counted(search->schedules, "schedule"), search->failing),
                    4);
  }
  for (const Remark& remark : outcome.remarks) {
    text += wrapped(
        "  note: ",
        remark.text + (remark.times > 1 ? fmt::format(" ({} times)", remark.times) : ""), 4);
  }
  return text + (outcome.reason.empty() ? "" : wrapped("  ", outcome.reason, 4));
}

std::string violation_text(const Setup& setup, const Violation& violation, bool is_own,
                           bool in_full, const DebugInfo& debug_info) {
  const std::string site = violation.sides.empty() || violation.check == Check::monotonic
                               ? site_text(debug_info, violation)
                               : "";
  std::string text =
      wrapped(fmt::format("{}: ", check_name(violation.check)),
              fmt::format("{}, {}{}{}", violation.message, moment_text(setup, violation.moment),
                          is_own ? "" : " of another schedule", site.empty() ? "" : ", in " + site),
              2);
  for (const Side& side : violation.sides) {
    const std::string place = site_text(debug_info, side.site);
    text += !in_full ? ""
                     : wrapped("  - ",
                               fmt::format("{}, cycle {}{}: {}", moment_text(setup, side.moment),
                                           side.moment.stamp.cycle,
                                           place.empty() ? "" : ", " + place, side.text),
                               4);
  }
  for (const std::string& line : backtrace_lines(debug_info, violation.backtrace)) {
    text += wrapped("    ", line, 6);
  }
  for (const auto& [title, lines] : origin_lines(debug_info, violation)) {
    text += fmt::format("  the memory was {} in:\n", title);
    for (const std::string& line : lines) {
      text += wrapped("    ", line, 6);
    }
  }
  return text;
}

std::string assumption_text(const Setup& setup) {
  const std::vector<std::string> names = user_events_moved_in_driver(setup);
  return names.empty() ? ""
                       : wrapped("assumes:  ",
                                 fmt::format("that {} can count inside driver code, in spite of :u",
                                             fmt::join(names, " and ")),
                                 kValueColumn);
}

std::string hardware_text(const Setup& setup) {
  std::vector<std::string> shown;
  for (const model::Choice& choice : model::all_choices()) {
    const std::string value = choice.text(setup.choices);
    if (value != choice.default_text() || choice.name == "pmi-skid" ||
        (choice.name == "assist-delay" && setup.profile.vendor == model::Vendor::intel)) {
      shown.push_back(fmt::format("{}={}", choice.name, value));
    }
  }
  return fmt::format("{}, {}; {}; other choices at their defaults", setup.profile.name,
                     counted(setup.scenario.cpu_count, "CPU"), fmt::join(shown, ", "));
}

std::string caveat_text(const Provenance& provenance) {
  return provenance.c_driver && !provenance.c_driver->caveat.empty()
             ? wrapped("  ", provenance.c_driver->caveat, 4)
             : "";
}

std::string software_text(const Setup& setup, const Provenance& provenance, std::size_t indent) {
  const std::vector<std::string> files =
      provenance.c_driver ? std::vector{provenance.kernel} : provenance.patches;
  const auto listed = [&](std::string_view title, const std::vector<std::string>& words,
                          std::string_view separator) {
    return wrapped(fmt::format("{:{}}", title, indent),
                   words.empty() ? "none" : fmt::format("{}", fmt::join(words, separator)), indent,
                   files);
  };
  if (!provenance.c_driver) {
    return listed("kernel:", {provenance.kernel}, "") +
           listed("patches:", provenance.patches, ", ");
  }
  std::vector<std::string> options;
  for (const Setting& option : setup.scenario.options) {
    options.push_back(fmt::format("{}={}", option.name.text, option.value.text));
  }
  return listed("driver:", {provenance.kernel}, "") + listed("options:", options, ", ") +
         listed("cflags:", provenance.c_driver->flags, " ");
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::string_view kNames[] = {"pass", "fail", "inconclusive", "skip"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::string moment_text(const Setup& setup, const Moment& moment) {
  const std::string step = moment.step == 0 ? "in the set-up"
                           : moment.step > setup.scenario.steps.size()
                               ? "at the end"
                               : fmt::format("in step {}", moment.step);
  return setup.scenario.cpu_count > 1 ? fmt::format("{} on CPU {}", step, moment.stamp.cpu) : step;
}

std::vector<const Violation*> in_report_order(const Outcome& outcome) {
  std::vector<const Violation*> order;
  order.reserve(outcome.violations.size());
  for (const Violation& violation : outcome.violations) {
    order.push_back(&violation);
  }
  std::stable_sort(order.begin(), order.begin() + outcome.own_violations,
                   [](const Violation* a, const Violation* b) {
                     return std::pair(a->moment.step, a->check == Check::sample_fields) <
                            std::pair(b->moment.step, b->check == Check::sample_fields);
                   });
  return order;
}

std::vector<std::string> failed_check_names(const Outcome& outcome) {
  std::vector<std::string> checks;
  for (const Violation* violation : in_report_order(outcome)) {
    if (std::ranges::count(checks, check_name(violation->check)) == 0) {
      checks.emplace_back(check_name(violation->check));
    }
  }
  return checks;
}

std::string summary_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance) {
  return headline(outcome, provenance) + totals_text(setup, outcome) + caveat_text(provenance);
}

std::string failure_text(const Setup& setup, const Outcome& outcome, const Provenance& provenance,
                         const std::string& step_table, const DebugInfo& debug_info) {
  constexpr std::size_t kMostViolations = 8;
  std::string text = headline(outcome, provenance);
  text += setup.scenario.about.empty() ? "" : wrapped("", setup.scenario.about, 0);
  text += '\n' + step_table + '\n';
  const std::vector<const Violation*> violations = in_report_order(outcome);
  for (std::size_t index = 0; index < violations.size() && index < kMostViolations; ++index) {
    text += violation_text(setup, *violations[index], index < outcome.own_violations, index == 0,
                           debug_info);
  }
  if (outcome.violations.size() > kMostViolations) {
    text +=
        fmt::format("and {} more; --json has all\n", outcome.violations.size() - kMostViolations);
  }
  text += '\n' + totals_text(setup, outcome) + caveat_text(provenance) + '\n';
  text += software_text(setup, provenance, kValueColumn);
  text += wrapped("hardware: ", hardware_text(setup), kValueColumn);
  return text + assumption_text(setup) + "replay:\n" + wrapped_command(provenance.replay_command);
}

}  // namespace pmusim
