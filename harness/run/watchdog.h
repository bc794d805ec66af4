#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/run/misuse.h"

namespace pmusim {

// Length is counted in records, which stand for time without depending on a clock.
struct RunLimits {
  std::uint64_t records = model::kNever;  // since power-on
  // Records since the checkpoint. A storm of NMIs may go past this, so that `no-hang` can end it.
  std::uint64_t effort = model::kNever;
  bool forbids_misuse = false;
};

constexpr std::string_view kTooLong = "it is too long";  // past RunLimits::records

// Ends a run of a generated or edited scenario, as inconclusive, when it goes past its limits.
class Watchdog final : public record::Sink {
 public:
  Watchdog(const MachineView& machine, RunLimits limits) : limits_(limits), misuse_(machine) {}

  void take(const record::Stamp& stamp, const record::Record& record) override;
  void note_checkpoint() { records_at_checkpoint_ = records_; }

  std::uint64_t records() const { return records_; }
  std::uint64_t effort() const { return records_ - records_at_checkpoint_; }
  bool has_cut_short() const { return has_cut_short_; }
  bool saw_misuse() const { return !misuse_.reason().empty(); }

 private:
  [[noreturn]] void cut_short(std::string reason);

  RunLimits limits_;
  Misuse misuse_;
  std::uint64_t records_ = 0;
  std::uint64_t records_at_checkpoint_ = 0;
  std::uint64_t nmis_in_a_row_ = 0;
  bool has_cut_short_ = false;
};

}  // namespace pmusim
