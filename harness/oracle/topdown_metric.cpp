#include "harness/oracle/topdown_metric.h"

#include <algorithm>

namespace pmusim {

std::optional<TopdownMetric> TopdownMetric::selected_by(const model::Profile& profile,
                                                        const model::Selector& selector) {
  const unsigned metrics =
      std::ranges::max(profile.core_types, {}, &model::CoreType::topdown_metrics).topdown_metrics;
  for (unsigned metric = 0; metric < metrics; ++metric) {
    if (selector.signal == model::topdown_signal(metric)) {
      return TopdownMetric(metric);
    }
  }
  return std::nullopt;
}

TopdownMetric::Slots TopdownMetric::so_far(const model::Platform& platform) const {
  const model::TopdownSlots odometers = cpu_ ? platform.topdown(*cpu_) : model::TopdownSlots{};
  return {base_.own + odometers.metrics[metric_], base_.all + odometers.slots};
}

void TopdownMetric::run_on(std::optional<unsigned> cpu, const model::Platform& platform) {
  base_ = so_far(platform);
  cpu_ = cpu;
  if (cpu) {
    const model::TopdownSlots odometers = platform.topdown(*cpu);
    base_ = {base_.own - odometers.metrics[metric_], base_.all - odometers.slots};
    ++starts_;
  }
}

std::uint64_t TopdownMetric::counted(const model::Platform& platform) const {
  return so_far(platform).own;
}

// A count is the difference of two shares, each within one step of the truth and rounded down.
std::uint64_t TopdownMetric::tolerance(const model::Platform& platform) const {
  constexpr std::uint64_t kSteps = 255;
  return 2 * (so_far(platform).all / kSteps + starts_);
}

}  // namespace pmusim
