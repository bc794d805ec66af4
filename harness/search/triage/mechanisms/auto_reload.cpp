#include "harness/search/triage/mechanisms/auto_reload.h"

#include <algorithm>

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/pebs_drains.h"

namespace pmusim::causes {

bool has_other_pebs(const FailedRun& inquiry) {
  return std::ranges::count_if(inquiry.setup.facts,
                               [](const auto& each) { return each.precise_level > 0; }) > 1;
}

bool can_collide(const FailedRun& inquiry) {
  return records_copy_status(inquiry) && has_other_pebs(inquiry);
}

bool changes_period_over_records(const FailedRun& inquiry, std::size_t since, std::size_t index) {
  const auto began = inquiry.last_before(index, [](const Item& each) {
    return is_a<record::PeriodChanged>(each) && !each.as<record::PeriodChanged>()->period;
  });
  if (!began) {
    return false;
  }
  // A stop of small PEBS updates the count without a drain, so the records can outlast updates.
  const auto is_victim = [&](record::Event event) { return event == inquiry.victim; };
  if (*began < since && (!has_waiting_record(inquiry, since, is_victim) ||
                         inquiry.last_before(since, is_a<record::Sampled>) > began)) {
    return false;
  }
  const auto restart = std::ranges::find_if(inquiry.between(*began, index), [&](const Item& each) {
    return inquiry.is_victims(each) && is_a<record::Armed>(each);
  });
  const std::size_t end = *began + (restart - inquiry.between(*began, index).begin());
  const auto is_record = [](const Item& each) {
    return each.is(model::Observation::Kind::pebs_record);
  };
  return inquiry.last_before(end, is_record) > began ||
         has_waiting_record(inquiry, *began, is_victim);
}

bool has_record_of_long_period(const FailedRun& inquiry, std::size_t since, std::size_t index) {
  const std::uint64_t longest =
      has_architectural_pebs(inquiry) ? UINT32_MAX : model::kCounterMask / 2;
  std::uint64_t period = inquiry.setup.facts[*inquiry.victim].period;
  return is_auto_reloaded(inquiry) &&
         std::ranges::any_of(inquiry.between(0, index), [&](const Item& item) {
           if (const auto* changed = item.as<record::PeriodChanged>();
               changed != nullptr && inquiry.is_victims(item)) {
             period = changed->period.value_or(period);
           }
           return inquiry.is_victims(item) && item.is(model::Observation::Kind::pebs_record) &&
                  period > longest && &item >= &inquiry.item(since);
         });
}

}  // namespace pmusim::causes
