#include "harness/machine/driver_options.h"

#include <algorithm>
#include <cctype>
#include <cstddef>

#include "harness/support/number.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

void set_option(Driver& driver, const DriverOption& option, const Text& word) {
  const auto found = std::ranges::find(option.values, word.text);
  if (!option.is_number() && found == option.values.end()) {
    throw InputError(word.place, unknown_word("value of " + option.name, word.text, option.values));
  }
  const std::uint64_t value =
      option.is_number() ? parse_number(word.text, word.place) : found - option.values.begin();
  driver.write(option.value_address, &value, sizeof(value));
}

}  // namespace

bool DriverOption::is_number() const {
  return values.size() == 1 && std::isdigit(static_cast<unsigned char>(values.front()[0])) != 0;
}

std::vector<DriverOption> options_of(Driver& driver) {
  const auto text = [&](const char* pointer) {
    return driver.text_at(reinterpret_cast<Address>(pointer));
  };
  std::vector<DriverOption> options;
  for (Address at = driver.image().symbol("pmusim_options").value_or(0);;
       at += sizeof(pmusim_option)) {
    const auto declared = driver.load<pmusim_option>(at);
    if (declared.name == nullptr) {
      return options;
    }
    const std::string values = text(declared.values);
    const std::vector<std::string_view> words = split(values, ' ');
    options.push_back({text(declared.name),
                       {words.begin(), words.end()},
                       text(declared.about),
                       at + offsetof(pmusim_option, value)});
  }
}

void set_options(Driver& driver, const std::vector<Setting>& settings) {
  const std::vector<DriverOption> options = options_of(driver);
  std::vector<std::string> names;
  for (const DriverOption& option : options) {
    set_option(driver, option, {option.values.front()});
    names.push_back(option.name);
  }
  for (const Setting& setting : settings) {
    const auto option = std::ranges::find(options, setting.name.text, &DriverOption::name);
    if (option == options.end()) {
      throw InputError(setting.name.place, options.empty()
                                               ? "this driver has no options"
                                               : unknown_word("option", setting.name.text, names));
    }
    set_option(driver, *option, setting.value);
  }
}

}  // namespace pmusim
