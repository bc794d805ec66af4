#pragma once

#include <string>

#include "harness/support/error.h"

namespace pmusim {

// Something a user wrote, for a later stage to judge.
struct Text {
  std::string text;
  Place place;
};

struct Setting {
  Text name;
  Text value;
};

}  // namespace pmusim
