#include "harness/run/image_request.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "harness/findings/findings.h"
#include "harness/kernels/builder.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/patches/commits.h"
#include "harness/kernels/patches/patch.h"
#include "harness/kernels/patches/series.h"
#include "harness/kernels/sources/source.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/support/descriptor.h"

namespace pmusim {
namespace {

namespace fs = std::filesystem;
using kernels::CommitRange;

// Opening /dev/stdin instead would fail for a socket, or for another user's pipe.
std::string read_standard_input() {
  const Descriptor input(dup(STDIN_FILENO));
  std::string bytes;
  ssize_t size = 1;
  while (size > 0 && bytes.size() <= kernels::kPatchLimitBytes) {
    size = input.read_some(bytes);
  }
  if (size != 0) {
    throw InputError({"standard input"},
                     size < 0 ? "cannot read: " + last_system_error()
                              : fmt::format("the patch is larger than the limit of {} bytes",
                                            kernels::kPatchLimitBytes));
  }
  return bytes;
}

bool is_work_tree(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / ".git", error);
}

// The repository of --kernel DIR or DIR@REV.
std::optional<fs::path> repository_of_kernel(const std::string& kernel) {
  if (kernels::is_tested_series(kernel)) {
    return std::nullopt;
  }
  for (std::size_t end = kernel.size(); end != std::string::npos && end > 0;
       end = kernel.rfind('@', end - 1)) {
    const fs::path folder = kernel.substr(0, end);
    if (std::error_code error; is_work_tree(folder) || fs::exists(folder / "HEAD", error)) {
      return folder;
    }
  }
  return std::nullopt;
}

std::optional<CommitRange> range_named(const std::string& name, const ImageRequest& request) {
  if (std::error_code error; fs::exists(name, error)) {
    return std::nullopt;
  }
  if (std::optional<CommitRange> range = kernels::parse_named_range(name)) {
    return range;
  }
  if (!kernels::parse_range({}, name)) {
    return std::nullopt;
  }
  std::optional<fs::path> repository = repository_of_kernel(request.kernel.value_or(""));
  if (!repository && !(repository = kernels::enclosing_repository())) {
    throw InputError({name},
                     "there is no such file; and for commits, --kernel or the current directory "
                     "must be a git repository");
  }
  return kernels::parse_range(*repository, name);
}

// Without --kernel, it must be a whole kernel, and not a repository with a few of its files.
bool is_the_kernel(const fs::path& repository, const ImageRequest& request) {
  std::error_code error;
  if (request.kernel) {
    return !kernels::is_tested_series(*request.kernel) &&
           fs::equivalent(*request.kernel, repository, error);
  }
  return std::ranges::all_of(
      std::array{"Makefile", "Kconfig", "arch/x86/events/Makefile"},
      [&](const char* file) { return fs::exists(repository / file, error); });
}

void check_scenarios_patch(const Text& patch) {
  const fs::path name = kernels::file_of_series(patch.text);
  std::error_code error;
  if (fs::exists(name, error) || kernels::parse_named_range(name)) {
    return;
  }
  const char* hint = name.filename() == "-" ? "; only --patch can read standard input"
                     : kernels::parse_range({}, name.filename())
                         ? "; in a scenario, write commits as DIR@BASE..HEAD"
                         : "";
  throw InputError(patch.place, fmt::format("there is no patch {}{}", patch.text, hint));
}

}  // namespace

void print_progress(std::string_view line) {
  std::fputs(fmt::format("pmusim: {}\n", line).c_str(), stderr);
}

ImageRequest base_of(ImageRequest request) {
  if (request.patches.empty()) {
    request.with_fixes = request.with_fixes && (request.kernel || request.drops_own_patches);
    request.kernel.reset();
    request.drops_own_patches = false;
  }
  request.patches.clear();
  request.cflags.clear();
  return request;
}

bool is_fetched_kernel(const Scenario& scenario, const ImageRequest& request) {
  const std::string kernel = request.kernel.value_or(scenario.kernel.value_or(Text{}).text);
  std::error_code ignored;
  return scenario.uses_kernel() &&
         (is_series_number(kernel) ||
          (kernel.find('@') == std::string::npos && !fs::exists(kernel, ignored)));
}

bool is_standard_input(const std::string& name) {
  return name == "-" || name == "/dev/stdin";
}

std::string keep_piped_patch(const std::string& name) {
  const bool is_input = is_standard_input(name);
  const std::string bytes =
      is_input ? read_standard_input() : read_file(name, kernels::kPatchLimitBytes);
  return kernels::keep_patch(bytes, is_input                 ? "stdin"
                                    : kernels::is_rule(name) ? "pipe.cocci"
                                                             : "pipe");
}

void resolve_ranges(ImageRequest& request) {
  std::optional<std::string> base;
  for (std::string& patch : request.patches) {
    const std::string name = kernels::file_of_series(patch);
    const std::optional<CommitRange> range = range_named(name, request);
    if (!range) {
      continue;
    }
    const CommitRange ids = pinned(*range);
    patch = ids.name() + patch.substr(name.size());
    if (!base && is_the_kernel(range->repository, request)) {
      base = fmt::format("{}@{}", ids.repository.string(), ids.base);
      print_progress(fmt::format("{} goes on top of {}, not of the files in {}", name, range->base,
                                 fs::canonical(ids.repository).string()));
    }
  }
  if (base) {
    request.kernel = base;
  }
}

std::vector<std::string> fixes_for(const Scenario& scenario, const ImageRequest& request) {
  if (!request.with_fixes && !scenario.with_fixes) {
    return request.chosen_fixes;
  }
  std::vector<std::string> names;
  for (const auto& [name, rule] : findings::fix_rules()) {
    names.push_back(name);
  }
  return names;
}

std::vector<std::string> patches_for(const Scenario& scenario, const ImageRequest& request) {
  const auto text_of_patch = [](const std::string& name) {
    return kernels::load_patch(name, print_progress).text;
  };
  std::vector<std::string> patches;
  std::vector<std::string> texts;
  for (const Text& patch : request.drops_own_patches ? std::vector<Text>{} : scenario.patches) {
    check_scenarios_patch(patch);
    patches.push_back(patch.text);
    if (!request.patches.empty()) {
      texts.push_back(text_of_patch(patch.text));
    }
  }
  for (const std::string& patch : request.patches) {
    if (texts.empty() || std::ranges::count(texts, text_of_patch(patch)) == 0) {
      patches.push_back(patch);
    }
  }
  for (const std::string& fix : fixes_for(scenario, request)) {
    std::erase_if(patches, [&](const std::string& patch) {
      return kernels::is_rule(patch) && text_of_patch(patch) == findings::fix_rules().at(fix);
    });
  }
  return patches;
}

}  // namespace pmusim
