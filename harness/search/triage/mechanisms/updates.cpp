#include "harness/search/triage/mechanisms/updates.h"

namespace pmusim::causes {
namespace {

// Adding nothing leaves no store on record.
std::size_t end_of_update(const FailedRun& inquiry, std::size_t reading) {
  const std::size_t call = inquiry.item(reading).call;
  for (std::size_t index = reading + 1; index < inquiry.timeline.items().size(); ++index) {
    const Item& item = inquiry.item(index);
    const bool is_victims = inquiry.is_victims(item);
    if (item.call != call) {
      continue;
    }
    if (const auto* store = item.as<record::CountStored>(); store != nullptr && is_victims) {
      return store->is_reset ? reading : index;
    }
    if (is_a<record::Left>(item) || (is_victims && is_counter_read(item))) {
      return reading;
    }
  }
  // The run ended inside an NMI that interrupted it.
  return inquiry.timeline.items().size();
}

}  // namespace

std::vector<Update> updates_of_victim(const FailedRun& inquiry) {
  std::vector<Update> updates;
  std::vector<Update> begun;  // an NMI's comes after the one that it interrupts
  Update last{.reading = inquiry.last_before(inquiry.at, is_a<record::Opened>).value_or(0)};
  std::uint64_t count = 0;
  bool was_reset = false;
  for (std::size_t index = last.reading; index < inquiry.timeline.items().size(); ++index) {
    const Item& item = inquiry.item(index);
    if (!inquiry.is_victims(item)) {
      continue;
    }
    const auto* store = item.as<record::CountStored>();
    count = store != nullptr ? store->after : count;
    was_reset = was_reset || is_a<record::WasReset>(item);
    if (is_counter_read(item) && inquiry.call_of(item).entry != record::Entry::user_code) {
      begun.push_back({.reading = index, .end = end_of_update(inquiry, index)});
    }
    if (begun.empty() || begun.back().end != index) {
      continue;
    }
    Update update = begun.back();
    begun.pop_back();
    const std::uint64_t error = count - inquiry.item(update.reading).as<record::Reading>()->truth;
    update.since = last.reading;
    update.error = static_cast<std::int64_t>(error);
    update.slip = static_cast<std::int64_t>(error - (was_reset ? 0 : last.error));
    update.lowers_count = store != nullptr && store->after < store->before;
    update.follows_reset = was_reset;
    was_reset = false;
    last = updates.emplace_back(update);
  }
  return updates;
}

}  // namespace pmusim::causes
