#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/report/exports/export.h"

namespace pmusim::exports {

// A line of the driver or of the scenario.
struct SourcePlace {
  std::filesystem::path file;
  int line = 0;
  std::string name;
};

// A moment that the page points at, and links to its source line.
struct Pin {
  enum class Kind : std::uint8_t { divergence, side, later_violation };

  Kind kind;
  Moment moment;
  std::optional<EventIndex> event;
  std::string title;  // the check, or the number of a side
  std::string text;
  std::optional<SourcePlace> place;
};

// The first divergence, the sides of its race, and then the other violations of the replayed run.
std::vector<Pin> pins_of(const Run& run);

}  // namespace pmusim::exports
