// While a PEBS event is being stopped or started, it is active but not in pebs_enabled. A handler
// that lands there takes the status bit of its armed counter for a plain overflow.
#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

// A drain samples before it re-arms the counter. The path for plain overflows re-arms first.
bool follows_rearming(const FailedRun& inquiry, std::size_t sample) {
  const auto reading = inquiry.last_before(sample, is_counter_read);
  const auto stored = inquiry.last_before(sample, is_a<record::BaselineStored>);
  return reading && stored && inquiry.item(*stored).call == inquiry.item(sample).call &&
         (*stored < *reading || inquiry.item(*stored).as<record::BaselineStored>()->value !=
                                    inquiry.item(*reading).as<record::Reading>()->value);
}

bool is_sampled_while_armed(const FailedRun& inquiry) {
  using Kind = model::Observation::Kind;
  bool is_armed = false;
  bool is_sampled = false;
  for (std::size_t index = 0; index <= inquiry.at; ++index) {
    const Item& item = inquiry.item(index);
    const Call& call = inquiry.call_of(item);
    if (!inquiry.is_victims(item)) {
      continue;
    }
    if (item.is(Kind::overflow) || item.is(Kind::pebs_record)) {
      is_armed = item.is(Kind::overflow) && item.as<record::Happened>()->value != 0;
    } else if (is_a<record::Opened>(item)) {
      is_armed = false;
      is_sampled = false;
    } else if (is_armed && is_a<record::Sampled>(item) && call.entry == record::Entry::nmi &&
               call.interrupted != 0) {
      is_sampled |= follows_rearming(inquiry, index);
    }
  }
  return is_sampled;
}

}  // namespace

std::optional<Cause> cause_in_armed_counter(const FailedRun& inquiry) {
  // The sample may be taken for that of a waiting record, whose own is then one too many.
  const Check check = inquiry.violation.check;
  if (!inquiry.has_pebs_victim() || (check != Check::no_phantom && check != Check::sample_fields) ||
      !is_sampled_while_armed(inquiry)) {
    return std::nullopt;
  }
  return Cause{"samples an armed PEBS counter", "", {"an NMI inside its stop or start"}};
}

}  // namespace pmusim::causes
