#include "harness/drivers/symbols/anchor_lines.h"

#include "harness/support/files.h"

namespace pmusim {

const std::optional<AnchorLines::Shifts>& AnchorLines::shifts_of(const std::string& path) const {
  const auto [shifts, is_new] = shifts_.try_emplace(path);
  if (is_new && !written_.empty() && exists(written_ / path) && exists(image_ / path)) {
    const std::string written = read_file(written_ / path);
    const std::string image = read_file(image_ / path);
    if (written != image) {
      shifts->second = Shifts{{written, image}, {image, written}};
    }
  }
  return shifts->second;
}

std::optional<int> AnchorLines::in_image(const std::string& path, int written_line) const {
  const std::optional<Shifts>& shifts = shifts_of(path);
  return shifts ? shifts->to_image.of(written_line) : written_line;
}

std::optional<int> AnchorLines::as_written(const std::string& path, int image_line) const {
  const std::optional<Shifts>& shifts = shifts_of(path);
  return shifts ? shifts->to_written.of(image_line) : image_line;
}

}  // namespace pmusim
