#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "harness/drivers/linux/builder/tools.h"

namespace pmusim::linux_builder {

struct Series {
  std::string_view name;
  std::string_view debian_suite;
};

inline constexpr Series kSeries[] = {{"6.1", "bookworm"},
                                     {"6.12", "trixie"},
                                     {"7.2", "trixie-backports"},
                                     {"7.3", "trixie-backports"}};

struct Download {
  std::filesystem::path tarball;
  std::string origin;
};

// Each of these works in an empty directory, and throws BuildError.

// From the first that has it: an installed Debian package, apt, kernel.org. Only from
// $PMUSIM_KERNEL_MIRROR if that is set.
Download download_series(const Series& series, const std::filesystem::path& directory,
                         const Progress& progress);

Download download_with_apt(const Series& series, const std::filesystem::path& directory,
                           const Progress& progress);

// `base_url` has the layout of kernel.org's /pub/linux/kernel.
Download download_release(const Series& series, const std::string& base_url,
                          const std::filesystem::path& directory, const Progress& progress);

}  // namespace pmusim::linux_builder
