#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/scenario/text.h"

// A scenario's sysctl or sysfs setting, as the kernel is given it.
namespace pmusim {

inline constexpr std::string_view kCpuTimeLimit = "perf_cpu_time_max_percent";

// Below /proc/sys/kernel, or /sys/bus/event_source/devices.
std::string_view short_setting_name(std::string_view name);

// The kernel knows nothing of 1_000 or 1e6.
std::string setting_as_kernel_text(const Text& value);

// The limit on CPU time comes last, since some of its values lock the sample rate.
std::vector<Setting> in_order_of_writing(std::vector<Setting> sysctl);

}  // namespace pmusim
