#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "harness/kernels/tools.h"
#include "harness/support/kernel_version.h"

namespace pmusim::kernels {

struct Series {
  std::string_view name;
  std::string_view debian_suite;
};

// Those that pmusim is tested on.
inline constexpr Series kSeries[] = {{"6.1", "bookworm"},
                                     {"6.12", "trixie"},
                                     {"7.2", "trixie-backports"},
                                     {"7.3", "trixie-backports"}};

struct Download {
  std::filesystem::path tarball;
  std::string origin;
};

// Each of these works in an empty directory, and throws BuildError.

// The newest release that `wanted` includes, from the first that has one: an installed Debian
// package, apt, kernel.org. Only from $PMUSIM_KERNEL_MIRROR if that is set.
Download download_kernel(const KernelVersion& wanted, const std::filesystem::path& directory,
                         const Progress& progress);

Download download_with_apt(const KernelVersion& wanted, const std::filesystem::path& directory,
                           const Progress& progress);

// Nothing unless Debian's package of that version is installed.
std::optional<Download> installed_source(const KernelVersion& wanted);

}  // namespace pmusim::kernels
