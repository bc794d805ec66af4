#pragma once

#include <span>
#include <string_view>

namespace pmusim {

// A file that pmusim_embed() compiled into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace pmusim
