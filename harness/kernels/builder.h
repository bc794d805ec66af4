#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/changes/patch_reach.h"

namespace pmusim::kernels {

// Backports drop old series, so the default is named here and nowhere else.
inline constexpr std::string_view kDefaultKernel = "7.3";

// Changed files outside the image that no longer compile, each with the compiler's message.
using BrokenFiles = std::map<std::string, std::string>;

struct Request {
  std::string kernel{kDefaultKernel};          // a series, DIR, DIR@REV or a tarball
  std::vector<std::filesystem::path> patches;  // diffs, mboxes and .cocci rules, in order
  unsigned jobs = 0;                           // 0: one for each processor
  std::function<void(std::string_view line)> progress;
  bool with_resctrl = false;          // the image for `driver: resctrl`
  bool trusts_patches = false;        // to run scripts, even with no sandbox
  bool returns_broken_files = false;  // instead of throwing BuildError for the first
  // pmusim's own rules, by name. They come first, and count as part of the kernel.
  std::map<std::string, std::string_view> fixes;
};

// A finished cache entry. It never changes.
struct BuiltImage {
  std::filesystem::path elf;
  std::filesystem::path sources;      // the files compiled into it, as patched, by relative path
  std::filesystem::path event_lists;  // the tree's tools/perf/pmu-events/arch/x86; may not exist
  std::string release;                // "7.3.8"
  std::string origin;                 // "Debian linux-source-7.3 7.3.8-1", or the user's path
  std::string hash;                   // of all that went into it
  std::filesystem::path unpatched;    // the tree before the patches; empty if there are none
  std::vector<std::string> diffed;    // the files that diffs name, compiled or not
  PatchReach reach;
  BrokenFiles broken_files;
  std::filesystem::path stock;  // the tree before fixes and patches; empty if it has none
  std::vector<std::string> left_out_fixes;  // they do not apply whole here, or do not compile
};

// Finds the image in the cache, or builds it. Throws InputError for a bad request, PatchError for
// a patch that does not apply, and BuildError if the kernel cannot be had or does not compile.
// That is a ServicesError, of build_errors.h, if the fault lies with pmusim.
BuiltImage build(const Request& request);

// BuiltImage::event_lists of the default kernel, which is fetched if need be, but not built.
std::filesystem::path default_event_lists(
    const std::function<void(std::string_view line)>& progress);

// $PMUSIM_CACHE, else pmusim under $XDG_CACHE_HOME or ~/.cache.
std::filesystem::path cache_directory();

}  // namespace pmusim::kernels
