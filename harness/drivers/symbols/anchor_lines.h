#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "harness/support/line_shift.h"

namespace pmusim {

// The numbers in a scenario's {line: ...} anchors are those of its own kernel with its own patches.
// Other patches move that code, so this translates between the numbers as written and the image's.
class AnchorLines {
 public:
  // Each folder holds sources under their relative paths. If `written` is empty, the two are the
  // same.
  AnchorLines(std::filesystem::path written, std::filesystem::path image)
      : written_(std::move(written)), image_(std::move(image)) {}

  // Nothing for a line that the other side lacks. A file that it lacks keeps its numbers.
  std::optional<int> in_image(const std::string& path, int written_line) const;
  std::optional<int> as_written(const std::string& path, int image_line) const;

 private:
  struct Shifts {
    LineShift to_image;
    LineShift to_written;
  };

  const std::optional<Shifts>& shifts_of(const std::string& path) const;

  std::filesystem::path written_;
  std::filesystem::path image_;
  mutable std::map<std::string, std::optional<Shifts>> shifts_;
};

}  // namespace pmusim
