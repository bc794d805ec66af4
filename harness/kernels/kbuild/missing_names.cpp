#include "harness/kernels/kbuild/missing_names.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/drivers/include/pmusim_runtime.h"
#include "harness/drivers/runtime/abi.h"
#include "harness/drivers/toolchain/elf_file.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace {

// By the file that uses them; under "" for any file.
using KnownNames = std::map<std::string_view, std::set<std::string_view>>;

KnownNames parse_missing_list(std::string_view list) {
  KnownNames known;
  for (const std::string_view line : lines_of(list)) {
    const std::string_view entry = line.substr(0, line.find('#'));
    const std::size_t colon = entry.find(':');
    const std::vector<std::string_view> names = words_of(entry.substr(colon + 1));
    known[colon == entry.npos ? "" : entry.substr(0, colon)].insert(names.begin(), names.end());
  }
  return known;
}

// A rule's text serves as well as a diff's: both mark what they add with a plus.
std::string added_lines(const std::vector<Patch>& patches) {
  std::string added;
  for (const Patch& patch : patches) {
    for (const std::string_view line : lines_of(patch.text)) {
      if (line.starts_with('+')) {
        added.append(line).append("\n");
      }
    }
  }
  return added;
}

// Every line of the text ends with a newline.
bool calls_or_indexes(std::string_view text, std::string_view name) {
  return std::ranges::any_of(places_of_name(text, name), [&](std::size_t at) {
    return contains("([", text.substr(at + name.size(), 1));
  });
}

}  // namespace

ImageNames::ImageNames(const std::filesystem::path& image) {
  const ElfFile file(image);
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    const bool is_missing = symbol.section_index == SHN_ABS &&
                            symbol.address - PMUSIM_UNDEFINED_BASE < PMUSIM_UNDEFINED_SIZE;
    if (symbol.is_defined && !symbol.is_local) {
      (is_missing ? missing : defined).emplace(symbol.name);
    }
  }
}

std::set<std::string> names_to_look_for(const ImageNames& image, const std::vector<Unit>& units,
                                        const std::vector<Object>& objects, std::string_view list,
                                        const std::vector<Patch>& patches) {
  KnownNames known = parse_missing_list(list);
  const std::string added = added_lines(patches);
  std::set<std::string> names;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const ElfFile file(objects[i].file);
    for (const ElfFile::Symbol& symbol : file.symbols()) {
      if (symbol.is_defined || !image.missing.contains(std::string(symbol.name))) {
        continue;
      }
      const bool is_known =
          known[""].contains(symbol.name) || known[units[i].source].contains(symbol.name);
      if (!is_known || calls_or_indexes(added, symbol.name)) {
        names.emplace(symbol.name);
      }
    }
  }
  return names;
}

void require_definitions_kept(const std::set<std::string>& missing, const Snapshot& base,
                              const NameSearch& patched) {
  const NameSearch driver(base, is_in_perf_folder);
  for (const std::string& name : missing) {
    const std::vector<std::string> before = driver.files_that_may_define(name);
    if (!before.empty() && patched.files_that_may_define(name).empty()) {
      throw BuildError(fmt::format("undefined reference to '{}', which {} no longer provides", name,
                                   before.front()));
    }
  }
}

}  // namespace pmusim::kernels
