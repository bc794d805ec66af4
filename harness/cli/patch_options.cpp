#include "harness/cli/patch_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "harness/kernels/builder.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/patches/commits.h"
#include "harness/kernels/patches/patch.h"
#include "harness/kernels/patches/series.h"
#include "harness/kernels/sources/source.h"
#include "harness/support/descriptor.h"
#include "harness/support/hash.h"

namespace pmusim::cli {
namespace {

namespace fs = std::filesystem;
using kernels::CommitRange;

void say_of_patch(const std::string& line) {
  std::fputs(fmt::format("pmusim: {}\n", line).c_str(), stderr);
}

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

bool is_standard_input(const std::string& name) {
  return name == "-" || name == "/dev/stdin";
}

std::string kept_copy_of(const std::string& name) {
  const bool is_input = is_standard_input(name);
  const std::string bytes =
      is_input ? read_standard_input() : read_file(name, kernels::kPatchLimitBytes);
  const fs::path copy = fs::absolute(kernels::cache_directory()) / "patches" /
                        Hash().add(bytes).hex().substr(0, 16) /
                        (is_input                 ? "stdin"
                         : kernels::is_rule(name) ? "pipe.cocci"
                                                  : "pipe");
  kernels::write_file_and_folder(copy, bytes);
  return copy;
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

std::optional<CommitRange> range_named(const std::string& name, const Options& options) {
  if (std::error_code error; fs::exists(name, error)) {
    return std::nullopt;
  }
  if (std::optional<CommitRange> range = kernels::parse_named_range(name)) {
    return range;
  }
  if (!kernels::parse_range({}, name)) {
    return std::nullopt;
  }
  std::optional<fs::path> repository = repository_of_kernel(options.kernel.value_or(""));
  if (!repository && !(repository = kernels::enclosing_repository())) {
    throw InputError({name},
                     "there is no such file; and for commits, --kernel or the current directory "
                     "must be a git repository");
  }
  return kernels::parse_range(*repository, name);
}

// Without --kernel, it must be a whole kernel, and not a repository with a few of its files.
bool is_the_kernel(const fs::path& repository, const Options& options) {
  std::error_code error;
  if (options.kernel) {
    return !kernels::is_tested_series(*options.kernel) &&
           fs::equivalent(*options.kernel, repository, error);
  }
  return std::ranges::all_of(
      std::array{"Makefile", "Kconfig", "arch/x86/events/core.c"},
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

void keep_piped_patches(Options& options) {
  bool has_read_input = false;
  for (const std::string option : {"old-patch", "patch"}) {
    for (std::size_t i = 0; i < options.texts(option).size(); ++i) {
      std::string& name = options.given[option][i];
      if (std::error_code error; !is_standard_input(name) && !fs::is_other(name, error)) {
        continue;
      }
      if (is_standard_input(name) && std::exchange(has_read_input, true)) {
        throw InputError("standard input can give only one of the patches");
      }
      const std::string copy = kept_copy_of(name);
      for (std::size_t word = 1; word < options.arguments.size(); ++word) {
        std::string& argument = options.arguments[word];
        if (argument == fmt::format("--{}={}", option, name)) {
          argument = fmt::format("--{}={}", option, copy);
        } else if (argument == name && options.arguments[word - 1] == "--" + option) {
          argument = copy;
        }
      }
      name = copy;
    }
  }
  options.patches = options.texts("patch");
}

void resolve_ranges(Options& options) {
  std::optional<std::string> base;
  for (std::string& patch : options.patches) {
    const std::string name = kernels::file_of_series(patch);
    const std::optional<CommitRange> range = range_named(name, options);
    if (!range) {
      continue;
    }
    const CommitRange ids = pinned(*range);
    patch = ids.name() + patch.substr(name.size());
    if (!base && is_the_kernel(range->repository, options)) {
      base = fmt::format("{}@{}", ids.repository.string(), ids.base);
      say_of_patch(fmt::format("{} goes on top of {}, not of the files in {}", name, range->base,
                               fs::canonical(ids.repository).string()));
    }
  }
  if (base) {
    options.kernel = base;
  }
}

std::vector<std::string> patches_for(const Scenario& scenario, const Options& options) {
  const auto text_of_patch = [](const std::string& name) {
    return kernels::load_patch(name, say_of_patch).text;
  };
  std::vector<std::string> patches;
  std::vector<std::string> texts;
  for (const Text& patch : options.has("no-patch") ? std::vector<Text>{} : scenario.patches) {
    check_scenarios_patch(patch);
    patches.push_back(patch.text);
    if (!options.patches.empty()) {
      texts.push_back(text_of_patch(patch.text));
    }
  }
  for (const std::string& patch : options.patches) {
    if (texts.empty() || std::ranges::count(texts, text_of_patch(patch)) == 0) {
      patches.push_back(patch);
    }
  }
  return patches;
}

}  // namespace pmusim::cli
