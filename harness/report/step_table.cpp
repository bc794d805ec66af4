#include "harness/report/step_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/prose.h"
#include "harness/report/record_text.h"
#include "harness/report/sites.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kRowsBefore = 24;
constexpr std::size_t kRowsAfter = 8;
constexpr std::size_t kNoRow = ~std::size_t{0};

}  // namespace

StepTable::StepTable(const Setup& setup, const Machine& machine, const Outcome& outcome)
    : setup_(setup),
      machine_(machine),
      failure_(outcome.violations.front().moment),
      open_(setup.scenario.cpu_count) {
  const auto named = std::ranges::find_if(
      outcome.violations, [](const Violation& violation) { return violation.event.has_value(); });
  if (!setup.facts.empty()) {
    focus_ = named != outcome.violations.end() ? *named->event : 0;
  }
}

StepTable::Row* StepTable::row(std::size_t serial) {
  return serial != kNoRow && serial >= dropped_before_ ? &rows_[serial - dropped_before_] : nullptr;
}

void StepTable::open_row(const record::Stamp& stamp, std::string number, std::string_view label,
                         bool is_interrupt) {
  std::vector<std::size_t>& open = open_[stamp.cpu];
  const std::size_t serial = dropped_before_ + rows_.size();
  const bool is_own_step = step_ == 0 || step_ > setup_.scenario.steps.size();
  if (is_own_step && step_ != failure_.step) {
    open.push_back(kNoRow);
    return;
  }
  const std::string cpu =
      open_.size() > 1 && (open.empty() || !number.empty()) ? fmt::format("[{}] ", stamp.cpu) : "";
  const std::size_t indent =
      std::min<std::size_t>(open.size() + (open.empty() && number.empty() ? 1 : 0), 4);
  const std::string text = std::string(indent, ' ') + cpu + printable(label);
  if (is_interrupt && !rows_.empty() && rows_.back().label == text && !rows_.back().is_marked &&
      dropped_after_ == 0) {
    ++rows_.back().times;
    open.push_back(serial - 1);
  } else if (marked_ && serial > *marked_ + kRowsAfter) {
    ++dropped_after_;
    open.push_back(kNoRow);
  } else {
    rows_.push_back({.number = std::move(number), .label = text});
    open.push_back(serial);
  }
  if (!marked_ && rows_.size() > kRowsBefore) {
    rows_.pop_front();
    ++dropped_before_;
  }
}

void StepTable::close_row(unsigned cpu) {
  if (open_[cpu].empty()) {
    return;
  }
  if (Row* closed = row(open_[cpu].back()); closed != nullptr && focus_) {
    closed->totals = machine_.totals_of(*focus_);
  }
  open_[cpu].pop_back();
}

void StepTable::note_site(unsigned cpu, record::Site site, bool stores_count) {
  Row* current = open_[cpu].empty() ? nullptr : row(open_[cpu].back());
  if (current != nullptr && site != 0 && !current->is_marked &&
      (stores_count || !current->site_stores_count)) {
    current->site = site;
    current->site_stores_count = stores_count;
  }
}

void StepTable::mark(const record::Stamp& stamp) {
  const std::size_t serial =
      open_[stamp.cpu].empty() ? dropped_before_ + rows_.size() - 1 : open_[stamp.cpu].back();
  if (Row* current = rows_.empty() ? nullptr : row(serial)) {
    current->is_marked = true;
    marked_ = serial;
  }
}

void StepTable::take(const record::Stamp& stamp, const record::Record& record) {
  const auto is_interrupt = [](record::Entry entry) {
    return entry != record::Entry::system_call && entry != record::Entry::user_code;
  };
  if (const auto* step = std::get_if<record::StepBegan>(&record)) {
    step_ = step->number;
    const bool is_written = step_ > 0 && step_ <= setup_.scenario.steps.size();
    open_row(stamp,
             step->depth > 0 ? ""
             : is_written    ? std::to_string(step_)
                             : "-",
             step->text, false);
  } else if (const auto* entered = std::get_if<record::Entered>(&record);
             entered != nullptr && is_interrupt(entered->entry)) {
    open_row(stamp, "", entry_name(entered->entry), true);
  } else if (const auto* store = std::get_if<record::CountStored>(&record)) {
    note_site(stamp.cpu, store->site, store->event == focus_);
  } else if (const auto* access = std::get_if<record::RegisterAccess>(&record)) {
    note_site(stamp.cpu, access->site, false);
  } else if (const auto* injected = std::get_if<record::Injected>(&record)) {
    open_row(stamp, "", "at", false);
    if (Row* anchor = row(open_[stamp.cpu].back())) {
      anchor->anchor.assign(injected->backtrace.begin(), injected->backtrace.end());
    }
    open_[stamp.cpu].pop_back();
  }
  if (++records_ == failure_.record) {
    mark(stamp);
  }
  const auto* left = std::get_if<record::Left>(&record);
  if (std::holds_alternative<record::StepEnded>(record) ||
      (left != nullptr && is_interrupt(left->entry))) {
    close_row(stamp.cpu);
  }
}

std::string StepTable::text(const DebugInfo& debug_info) {
  for (unsigned cpu = 0; cpu < open_.size(); ++cpu) {
    while (!open_[cpu].empty()) {
      close_row(cpu);
    }
  }
  std::size_t number_width = 1;
  std::size_t value_width = std::string_view("truth").size();
  std::size_t function_width = std::string_view("driver function").size();
  const auto function_of = [&](const Row& shown) {
    return shown.site == 0 ? "" : debug_info.telling_frame({&shown.site, 1}).function;
  };
  for (const Row& shown : rows_) {
    const EventTotals totals = shown.totals.value_or(EventTotals{});
    number_width = std::max(number_width, shown.number.size());
    value_width =
        std::max({value_width, count_text(totals.truth).size(), count_text(totals.count).size()});
    function_width = std::max(function_width, function_of(shown).size());
  }
  const std::size_t room = kColumns - number_width - 2 * value_width - 6;
  function_width = std::min(function_width, room * 3 / 5);
  const auto line = [&](std::string_view number, std::string_view label, std::string_view function,
                        std::string_view truth, std::string_view count, bool is_marked) {
    return fmt::format("{}{:>{}} {} {} {:>{}} {:>{}}\n", is_marked ? '>' : ' ', number,
                       number_width, fitted(label, room - function_width + 1),
                       fitted(function, function_width), truth, value_width, count, value_width);
  };

  std::string table = line(
      "#", focus_ ? "step, and " + printable(setup_.facts[*focus_].name) + " after it" : "step",
      "driver function", "truth", "count", false);
  table +=
      dropped_before_ > 0 ? fmt::format("  ... {}\n", counted(dropped_before_, "earlier row")) : "";
  for (const Row& shown : rows_) {
    if (!shown.anchor.empty()) {
      table += wrapped(std::string(number_width + 2, ' ') + shown.label + ' ',
                       site_text(debug_info, shown.anchor) + ":", number_width + 6);
      continue;
    }
    table += line(shown.number,
                  shown.times > 1 ? fmt::format("{} x{}", shown.label, shown.times) : shown.label,
                  function_of(shown), shown.totals ? count_text(shown.totals->truth) : "",
                  shown.totals ? count_text(shown.totals->count) : "", shown.is_marked);
  }
  return table + (dropped_after_ > 0
                      ? fmt::format("  ... {}\n", counted(dropped_after_, "later row"))
                      : "");
}

}  // namespace pmusim
