#include "harness/run/uncommitted.h"

#include <fmt/format.h>

#include <filesystem>

#include "harness/kernels/builder.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/patches/work_tree.h"
#include "harness/kernels/sources/source.h"
#include "harness/support/error.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

std::filesystem::path tree_to_review(const std::optional<std::string>& kernel) {
  std::error_code error;
  if (kernel &&
      (kernels::is_tested_series(*kernel) || !std::filesystem::is_directory(*kernel, error))) {
    throw InputError(
        fmt::format("no patch is named, and --kernel {} is no folder that could have uncommitted "
                    "changes; name the patches, or give --kernel DIR",
                    in_quotes(*kernel)));
  }
  if (const auto tree = kernels::enclosing_kernel_tree(kernel.value_or("."))) {
    return *tree;
  }
  throw InputError(
      fmt::format("no patch is named, and {} is not in a Linux source tree; name the patches, or "
                  "point --kernel at a tree with uncommitted changes",
                  kernel ? in_quotes(*kernel) : "the current directory"));
}

}  // namespace

ImageRequest with_uncommitted_changes(ImageRequest request) {
  if (!request.patches.empty()) {
    return request;
  }
  const std::filesystem::path tree = tree_to_review(request.kernel);
  kernels::require_cache_outside(tree, kernels::cache_directory());
  const kernels::UncommittedChanges changes = kernels::uncommitted_changes(tree);
  if (changes.diff.empty()) {
    throw InputError({tree},
                     "there are no uncommitted changes; name the patches or commits to review, "
                     "such as HEAD~1..HEAD for the last commit");
  }
  request.kernel = fmt::format("{}@{}", tree.string(), changes.commit);
  request.patches = {
      kernels::keep_patch(fmt::format("# Against commit {}\nSubject: uncommitted changes\n\n{}",
                                      changes.commit, changes.diff),
                          "uncommitted.diff")};
  return request;
}

}  // namespace pmusim
