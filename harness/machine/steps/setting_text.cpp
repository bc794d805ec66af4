#include "harness/machine/steps/setting_text.h"

#include <algorithm>

#include "harness/support/number.h"

namespace pmusim {

std::string_view short_setting_name(std::string_view name) {
  for (const std::string_view prefix : {"kernel.", "/sys/", "bus/event_source/", "devices/"}) {
    name.remove_prefix(name.starts_with(prefix) ? prefix.size() : 0);
  }
  return name;
}

std::string setting_as_kernel_text(const Text& value) {
  try {
    return std::to_string(parse_signed_number(value.text, value.place));
  } catch (const InputError&) {
    return value.text;
  }
}

std::vector<Setting> in_order_of_writing(std::vector<Setting> sysctl) {
  std::stable_partition(sysctl.begin(), sysctl.end(), [](const Setting& setting) {
    return short_setting_name(setting.name.text) != kCpuTimeLimit;
  });
  return sysctl;
}

}  // namespace pmusim
