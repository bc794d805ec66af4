#include "harness/kernels/changes/patch_reach.h"

#include <fmt/format.h>

#include <set>

#include "harness/drivers/toolchain/elf_file.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {

std::string PatchReach::text() const {
  std::string text = inside.empty() ? "" : fmt::format("inside {}\n", inside);
  for (const auto& [path, hash] : outside) {
    text += fmt::format("outside {} {}\n", hash, printable(path));
  }
  for (const std::string& place : uncompiled) {
    text += fmt::format("uncompiled {}\n", printable(place));
  }
  return text;
}

PatchReach PatchReach::from_text(std::string_view text) {
  PatchReach reach;
  for (const std::string_view line : lines_of(text)) {
    const std::string_view rest = line.substr(line.find(' ') + 1);
    if (line.starts_with("inside")) {
      reach.inside = rest;
    } else if (line.starts_with("outside")) {
      reach.outside.emplace(rest.substr(rest.find(' ') + 1), rest.substr(0, rest.find(' ')));
    } else {
      reach.uncompiled.emplace_back(rest);
    }
  }
  return reach;
}

std::vector<std::string> files_changed_only_outside(const PatchReach& base,
                                                    const PatchReach& patched) {
  if (base.inside != patched.inside) {
    return {};
  }
  std::vector<std::pair<std::string, std::string>> differences;
  std::set_symmetric_difference(base.outside.begin(), base.outside.end(), patched.outside.begin(),
                                patched.outside.end(), std::back_inserter(differences));
  std::set<std::string> paths;
  for (const auto& [path, hash] : differences) {
    paths.insert(path);
  }
  return {paths.begin(), paths.end()};
}

bool have_same_code(const std::filesystem::path& image, const std::filesystem::path& other) {
  const ElfFile one(image);
  const ElfFile another(other);
  return std::ranges::equal(one.sections(), another.sections(), [](const auto& a, const auto& b) {
    return a.name == b.name && a.size == b.size &&
           (a.name == "__bug_table" || a.contents == b.contents);
  });
}

}  // namespace pmusim::kernels
