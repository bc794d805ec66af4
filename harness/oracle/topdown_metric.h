#pragma once

#include <cstdint>
#include <optional>

#include "model/platform/platform.h"

namespace pmusim {

// The true slots of one topdown metric event, which a driver sees only as an 8-bit share.
class TopdownMetric {
 public:
  static constexpr unsigned kSlotsCounter = model::kFirstFixed + 3;

  static std::optional<TopdownMetric> selected_by(const model::Profile& profile,
                                                  const model::Selector& selector);

  void run_on(std::optional<unsigned> cpu, const model::Platform& platform);  // nullopt stops it
  std::uint64_t counted(const model::Platform& platform) const;
  // How far from that a count can be that was worked out correctly from the shares.
  std::uint64_t tolerance(const model::Platform& platform) const;

 private:
  struct Slots {
    std::uint64_t own = 0;
    std::uint64_t all = 0;
  };

  explicit TopdownMetric(unsigned metric) : metric_(metric) {}
  Slots so_far(const model::Platform& platform) const;

  unsigned metric_;
  std::optional<unsigned> cpu_;
  Slots base_;  // while it runs, less the CPU's odometers at its start
  std::uint64_t starts_ = 0;
};

}  // namespace pmusim
