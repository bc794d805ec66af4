#include "harness/report/step_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/prose.h"
#include "harness/report/record_text.h"
#include "harness/report/sites.h"
#include "harness/support/overloaded.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kRowsBefore = 24;
constexpr std::size_t kRowsAfter = 8;
constexpr std::size_t kDeepestIndent = 4;

}  // namespace

StepTable::StepTable(const Setup& setup, const Simulation& machine, const Violation& failure)
    : setup_(setup), machine_(machine), failure_(failure), open_(setup.scenario.cpu_count) {
  if (!setup.facts.empty()) {
    focus_ = failure.event.value_or(0);
  }
}

bool StepTable::is_written_step() const {
  return step_ > 0 && step_ <= setup_.scenario.steps.size();
}

void StepTable::keep(Row row) {
  const bool is_failure = row.weight == Weight::failure;
  if (!rows_.empty() && row.number.empty() && row.anchor.empty() &&
      rows_.back().label == row.label && !is_failure && rows_.back().weight != Weight::failure &&
      rows_after_ <= kRowsAfter) {
    row.times += rows_.back().times;
    rows_.back() = std::move(row);
    return;
  }
  if (!rows_after_ || ++*rows_after_ <= kRowsAfter) {
    rows_.push_back(std::move(row));
  }
  if (is_failure) {
    rows_after_ = 0;
  }
  if (!rows_after_ && rows_.size() > kRowsBefore) {
    rows_.pop_front();
    ++dropped_before_;
  }
}

// Adds the row as it stands, and leaves in its place one for whatever the step does afterwards.
void StepTable::flush_row(Row& row) {
  row.totals = focus_ ? machine_.totals_of(*focus_) : EventTotals{};
  const bool has_news = !row.is_remainder || row.weight >= Weight::own_count;
  if ((row.is_shown && has_news) || row.weight == Weight::failure) {
    keep(row);
  }
  const std::string label =
      row.is_remainder ? row.label : row.label.substr(0, row.label.find(':')) + " goes on";
  row = {.number = "", .label = label, .is_shown = row.is_shown, .is_remainder = true};
}

void StepTable::begin(unsigned cpu, std::string number, std::string_view label) {
  std::vector<Row>& open = open_[cpu];
  // An interrupt on one CPU can be the doing of a step on another.
  for (std::vector<Row>& rows : open_) {
    if (!rows.empty() && (&rows == &open || !rows.back().is_remainder)) {
      flush_row(rows.back());
    }
  }
  const std::size_t indent =
      std::min(std::max<std::size_t>(open.size(), number.empty() ? 1 : 0), kDeepestIndent);
  const std::string place = open_.size() > 1 ? fmt::format("[{}] ", cpu) : "";
  open.push_back({.number = std::move(number),
                  .label = std::string(indent, ' ') + place + printable(label),
                  .is_shown = is_written_step() || step_ == failure_.moment.step});
}

void StepTable::end(unsigned cpu) {
  if (!open_[cpu].empty()) {
    flush_row(open_[cpu].back());
    open_[cpu].pop_back();
  }
}

void StepTable::note_site(unsigned cpu, record::Site site, Weight weight) {
  if (weight == Weight::failure && open_[cpu].empty()) {
    begin(cpu, "", "meanwhile");
    note_site(cpu, site, weight);
    end(cpu);
  } else if (!open_[cpu].empty() && weight > open_[cpu].back().weight) {
    Row& row = open_[cpu].back();
    row.site = site != 0 ? site : row.site;
    row.weight = weight;
  }
}

void StepTable::take(const record::Stamp& stamp, const record::Record& record) {
  const unsigned cpu = stamp.cpu;
  if (++records_ == failure_.moment.record) {
    const auto* store = std::get_if<record::CountStored>(&record);
    note_site(cpu, store != nullptr ? store->site : 0, Weight::failure);
  }
  std::visit(Overloaded{[&](const record::StepBegan& step) {
                          step_ = step.number;
                          begin(cpu,
                                step.depth > 0      ? ""
                                : is_written_step() ? std::to_string(step_)
                                                    : "-",
                                step.text);
                        },
                        [&](const record::StepEnded&) { end(cpu); },
                        [&](const record::Entered& entered) {
                          if (record::is_interrupt(entered.entry)) {
                            begin(cpu, "", entry_name(entered.entry));
                          }
                        },
                        [&](const record::Left& left) {
                          if (record::is_interrupt(left.entry)) {
                            end(cpu);
                          }
                        },
                        [&](const record::Injected& injected) {
                          begin(cpu, "", "at");
                          open_[cpu].back().anchor.assign(injected.backtrace.begin(),
                                                          injected.backtrace.end());
                          end(cpu);
                        },
                        [&](const record::CountStored& store) {
                          note_site(
                              cpu, store.site,
                              store.event == focus_ ? Weight::own_count : Weight::other_count);
                        },
                        [&](const record::RegisterAccess& access) {
                          note_site(cpu, access.site, Weight::register_access);
                        },
                        [](const auto&) {}},
             record);
}

std::string StepTable::text(const DebugInfo& debug_info) {
  for (unsigned cpu = 0; cpu < open_.size(); ++cpu) {
    while (!open_[cpu].empty()) {
      end(cpu);
    }
  }
  const auto function_of = [&](const Row& row) {
    const bool has_backtrace = row.weight == Weight::failure && !failure_.backtrace.empty();
    return has_backtrace   ? innermost_frame(debug_info, failure_.backtrace).function
           : row.site != 0 ? debug_info.telling_frame({&row.site, 1}).function
                           : "";
  };
  std::size_t number_width = 1;
  std::size_t value_width = std::string_view("truth").size();
  std::size_t function_width = std::string_view("driver function").size();
  for (const Row& row : rows_) {
    number_width = std::max(number_width, row.number.size());
    value_width = std::max(
        {value_width, count_text(row.totals.truth).size(), count_text(row.totals.count).size()});
    function_width = std::max(function_width, function_of(row).size());
  }
  const std::size_t room = kColumns - number_width - 2 * value_width - 5;
  function_width = std::min(function_width, room * 3 / 5);
  const auto line = [&](char mark, std::string_view number, std::string_view label,
                        std::string_view function, std::string_view truth, std::string_view count) {
    return fmt::format("{}{:>{}} {} {} {:>{}} {:>{}}\n", mark, number, number_width,
                       fitted(label, room - function_width), fitted(function, function_width),
                       truth, value_width, count, value_width);
  };

  std::string table =
      focus_ ? wrapped("", fmt::format("Event {} after each step:", setup_.facts[*focus_].name), 2)
             : "";
  table += line(' ', "#", "step", "driver function", "truth", "count");
  table +=
      dropped_before_ > 0 ? fmt::format("  ... {}\n", counted(dropped_before_, "earlier row")) : "";
  for (const Row& row : rows_) {
    if (!row.anchor.empty()) {
      table += wrapped(std::string(number_width + 2, ' ') + row.label + ' ',
                       site_text(debug_info, row.anchor), number_width + 6);
      continue;
    }
    table += line(row.weight == Weight::failure ? '>' : ' ', row.number,
                  row.times > 1 ? fmt::format("{} x{}", row.label, row.times) : row.label,
                  function_of(row), count_text(row.totals.truth), count_text(row.totals.count));
  }
  const std::size_t later = rows_after_.value_or(0);
  return table + (later > kRowsAfter
                      ? fmt::format("  ... {}\n", counted(later - kRowsAfter, "later row"))
                      : "");
}

}  // namespace pmusim
