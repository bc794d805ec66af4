// Ways in which the RDPMC loop fails although the event's count is right.
#include <algorithm>

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/feature_causes.h"

namespace pmusim::causes {
namespace {

bool forbids_rdpmc(const Item& item) {
  const auto* set = item.step != nullptr ? std::get_if<step::Set>(&item.step->action) : nullptr;
  return set != nullptr && std::ranges::any_of(set->entries, [](const step::Set::Entry& entry) {
           return entry.space == step::Set::Space::sysfs &&
                  entry.setting.name.text.ends_with("/rdpmc") && entry.setting.value.text == "0";
         });
}

bool was_read_behind_record(const FailedRun& inquiry) {
  const auto read = inquiry.last_before(inquiry.at, is_counter_read);
  return read && inquiry.call_of(inquiry.item(*read)).entry == record::Entry::user_code &&
         has_waiting_record(inquiry, *read,
                            [&](record::Event event) { return event == inquiry.victim; });
}

// The page is as the last arming left it, unless that interrupted a call which then wrote it too.
bool was_rearmed_inside_call(const FailedRun& inquiry) {
  const auto armed = inquiry.last_before(inquiry.at, [](const Item& each) {
    const auto* store = each.as<record::BaselineStored>();
    return store != nullptr && store->value > model::kCounterMask;
  });
  const auto counted = inquiry.last_before(armed.value_or(0), is_a<record::CountStored>);
  if (!counted) {
    return false;
  }
  const Call& call = inquiry.call_of(inquiry.item(*armed));
  const record::CountStored& store = *inquiry.item(*counted).as<record::CountStored>();
  return call.entry == record::Entry::nmi && store.truth.holds(store.after) &&
         inquiry.timeline.calls()[call.interrupted].entry != record::Entry::user_code;
}

// These two write the page with interrupts on.
bool writes_page_unguarded(const Step& step) {
  const auto* call = std::get_if<step::Call>(&step.action);
  const auto* ioctl = std::get_if<step::Ioctl>(&step.action);
  return (call != nullptr && call->kind == step::Call::Kind::mmap) ||
         (ioctl != nullptr && ioctl->request == PERF_EVENT_IOC_RESET);
}

bool was_scheduled_inside_page_update(const FailedRun& inquiry) {
  const auto last = inquiry.last_before(inquiry.at, is_a<record::BaselineStored>);
  const Call& call = inquiry.call_of(inquiry.item(last.value_or(0)));
  if (!last || call.entry == record::Entry::nmi || call.interrupted == 0) {
    return false;
  }
  const Step* step = inquiry.step_behind(call.interrupted);
  return step != nullptr && writes_page_unguarded(*step) && subject_of(*step) == inquiry.victim;
}

// SET_OUTPUT gives an event the other's ring, and with it the page.
bool shares_page(const FailedRun& inquiry) {
  return std::ranges::any_of(inquiry.between(0, inquiry.at), [&](const Item& item) {
    const auto* ioctl =
        item.step != nullptr ? std::get_if<step::Ioctl>(&item.step->action) : nullptr;
    return ioctl != nullptr && ioctl->argument_event &&
           (ioctl->event == inquiry.victim || ioctl->argument_event == inquiry.victim);
  });
}

// Else the page's index named another counter, or one that may not be read.
bool has_loop_read_own_counter(const FailedRun& inquiry) {
  const auto last = inquiry.last_before(inquiry.at, is_counter_read);
  return last && inquiry.call_of(inquiry.item(*last)).entry == record::Entry::user_code &&
         std::ranges::none_of(inquiry.between(*last, inquiry.at - 1), [&](const Item& item) {
           return inquiry.is_victims(item) && is_a<record::ValueRead>(item);
         });
}

}  // namespace

std::optional<Cause> cause_in_page(const FailedRun& inquiry) {
  const auto* read = inquiry.item(inquiry.at).as<record::ValueRead>();
  if (inquiry.violation.check != Check::user_read || read == nullptr) {
    return std::nullopt;
  }
  if (!read->value && std::ranges::any_of(inquiry.between(0, inquiry.at), forbids_rdpmc)) {
    return Cause{"lets RDPMC fault", "", {"RDPMC turned off in sysfs"}};
  }
  if (shares_page(inquiry) && !has_loop_read_own_counter(inquiry)) {
    return Cause{"publishes another event's counter", "", {"a page shared by SET_OUTPUT"}};
  }
  if (!read->value) {
    return std::nullopt;
  }
  const bool is_too_low = static_cast<std::int64_t>(*read->value - read->truth.low) < 0;
  if (read->truth.holds(*read->value + model::kCounterMask + 1)) {
    return std::nullopt;
  }
  if (was_scheduled_inside_page_update(inquiry)) {
    return Cause{"publishes a wrong offset", "", {"a stop or start inside its page's update"}};
  }
  if (!is_too_low) {
    return std::nullopt;
  }
  if (was_read_behind_record(inquiry)) {
    return Cause{"publishes a wrong offset", "", {"a PEBS reload that it has yet to learn of"}};
  }
  if (was_rearmed_inside_call(inquiry)) {
    return Cause{"publishes a wrong offset",
                 "",
                 {"a handler that re-armed it during the update of its page"}};
  }
  return std::nullopt;
}

}  // namespace pmusim::causes
