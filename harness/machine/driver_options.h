#pragma once

#include <string>
#include <vector>

#include "harness/machine/driver.h"
#include "harness/scenario/text.h"

namespace pmusim {

// An entry of a driver's pmusim_options.
struct DriverOption {
  std::string name;
  std::vector<std::string> values;  // the default first
  std::string about;
  Address value_address;

  bool is_number() const;
};

std::vector<DriverOption> options_of(Driver& driver);

// Gives each option its setting or its default. Throws InputError.
void set_options(Driver& driver, const std::vector<Setting>& settings);

}  // namespace pmusim
