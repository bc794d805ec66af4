#include "model/intel/topdown.h"

#include <algorithm>

#include "model/intel/register_map.h"

namespace pmusim::model::intel {
namespace {

constexpr std::uint64_t kWholeShare = 0xff;

}  // namespace

void Topdown::set_running(const CounterBank& bank, bool running) {
  settle(bank);
  running_ = running;
  selector_ = bank.view(kSlotsCounter).selector;
}

void Topdown::settle(const CounterBank& bank) {
  settled_ = odometers(bank);
  settled_at_ = bank.now();
}

TopdownSlots Topdown::odometers(const CounterBank& bank) const {
  TopdownSlots all = settled_;
  const std::uint64_t slots = running_ ? bank.worked_since(settled_at_, selector_) : 0;
  if (slots == 0) {
    return all;
  }
  all.slots += slots;
  std::uint64_t unclaimed = slots;
  for (unsigned metric = 0; metric < kTopdownMetrics; ++metric) {
    const std::uint64_t asked = bank.worked_since(
        settled_at_, {.signal = topdown_signal(metric), .user = true, .kernel = true});
    // Work may ask for more slots than there are, and the first level shares them.
    const std::uint64_t given = std::min(asked, metric < kBackEndBound ? unclaimed : slots);
    unclaimed -= metric < kBackEndBound ? given : 0;
    all.metrics[metric] += given;
  }
  const std::uint64_t claimed = all.metrics[0] + all.metrics[1] + all.metrics[2];
  all.metrics[kBackEndBound] = all.slots - std::min(all.slots, claimed);
  return all;
}

// The first level rounds its running sum, so that its shares add up to the whole and each is off by
// less than one.
std::uint64_t Topdown::read(const CounterBank& bank, unsigned metrics,
                            Choices::Rounding rounding) const {
  const std::uint64_t slots = bank.value(kSlotsCounter);
  if (slots == 0) {
    return 0;
  }
  const std::uint64_t bias = rounding == Choices::Rounding::nearest ? slots / 2 : 0;
  const auto share_of = [&](std::uint64_t part) {
    return std::min(kWholeShare, (part + bias) / slots);
  };
  const TopdownSlots all = odometers(bank);
  std::uint64_t shares = 0;
  std::uint64_t sum = 0;
  for (unsigned metric = 0; metric < metrics; ++metric) {
    const std::uint64_t part = kWholeShare * all.metrics[metric] + offsets_[metric];
    std::uint64_t share = share_of(part);
    if (metric < kBackEndBound) {
      share = share_of(sum + part) - share_of(sum);
      sum += part;
    } else if (metric == kBackEndBound) {
      share = kWholeShare - share_of(sum);
    }
    shares |= share << (8 * metric);
  }
  return shares;
}

void Topdown::write(const CounterBank& bank, std::uint64_t shares) {
  const TopdownSlots all = odometers(bank);
  for (unsigned metric = 0; metric < kTopdownMetrics; ++metric) {
    offsets_[metric] = bank.value(kSlotsCounter) * field(shares, 8 * metric + 7, 8 * metric) -
                       kWholeShare * all.metrics[metric];
  }
}

}  // namespace pmusim::model::intel
