#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pmusim {

// A series of Linux, such as 7.3, or one release, such as 7.3.8 or 7.4-rc1.
struct KernelVersion {
  unsigned version = 0;  // the names are those of the kernel's Makefile
  unsigned patchlevel = 0;
  std::optional<unsigned> sublevel;  // none for a series
  unsigned candidate = 0;            // N of -rcN

  std::string series() const;  // "7.3"
  std::string name() const;    // "7.3", "7.3.0", "7.3.8" or "7.4.0-rc1"

  // A series includes its releases, but not the candidates before them.
  bool includes(const KernelVersion& release) const;
};

// Takes 7.3, v7.3, linux-7.3.y, 7.3.8, 7.4-rc1, v7.4.0-rc1, 7.4~rc1 and the like.
std::optional<KernelVersion> parse_kernel_version(std::string_view text);

}  // namespace pmusim
