#pragma once

#include <cstdint>
#include <optional>

#include "harness/machine/steps/settings.h"
#include "harness/machine/steps/system_calls.h"

namespace pmusim {

// The `expect` step. It looks without calling the driver, except at sysfs and sysctl.
class Expectations {
 public:
  Expectations(const Rig& rig, Books& books, const Cpus& cpus, const SystemCalls& calls,
               Settings& settings);

  void check(unsigned cpu, const step::Expect::Entry& entry);

 private:
  std::optional<std::uint64_t> value_of(unsigned cpu, const step::Expect::Entry& entry) const;
  std::optional<std::uint64_t> page_field(const step::Expect::Entry& entry) const;
  void check_setting(unsigned cpu, const step::Expect::Entry& entry);
  void fail(unsigned cpu, const step::Expect::Entry& entry, const std::string& found) const;

  const Rig& rig_;
  Books& books_;
  const Cpus& cpus_;
  const SystemCalls& calls_;
  Settings& settings_;
};

}  // namespace pmusim
