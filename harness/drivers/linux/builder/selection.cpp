#include "harness/drivers/linux/builder/selection.h"

#include "harness/drivers/linux/builder/text.h"

namespace pmusim::linux_builder {
namespace {

constexpr std::string_view kSourceSuffixes[] = {".c",   ".h",  ".S", ".sh", ".awk", ".pl",
                                                ".tbl", ".bc", ".y", ".l",  ".inc", ".include"};
constexpr std::string_view kLeftoverSuffixes[] = {
    ".lex.c", ".tab.c", ".tab.h", ".mod.c", ".asn1.c", ".asn1.h", ".orig", ".rej", "~"};
constexpr std::string_view kLeftOutFolders[] = {"include/config", "include/generated",
                                                "arch/x86/include/generated", "usr/include",
                                                "scripts/mod"};

template <typename Range>
bool ends_with_any(std::string_view name, const Range& suffixes) {
  return std::any_of(std::begin(suffixes), std::end(suffixes),
                     [&](std::string_view suffix) { return name.ends_with(suffix); });
}

template <typename Range>
bool lies_under_any(std::string_view path, const Range& folders) {
  return std::any_of(std::begin(folders), std::end(folders),
                     [&](std::string_view folder) { return lies_under(path, folder); });
}

// Rules out hidden files, ways out of the tree, and names that a list of words cannot hold.
bool is_plain(std::string_view path) {
  return !path.starts_with('.') && !path.starts_with('/') && !contains(path, "/.") &&
         !contains(path, "//") && path.find_first_of(kBlanks) == std::string_view::npos;
}

bool is_source(std::string_view path) {
  const std::string_view name = base_name(path);
  return ends_with_any(name, kSourceSuffixes) || name.starts_with("Makefile") ||
         name.starts_with("Kbuild") || (lies_under(path, "scripts") && !contains(name, "."));
}

}  // namespace

bool is_mirrored(std::string_view path) {
  const bool is_wanted = path == "Makefile" || path == "Kbuild" ||
                         (base_name(path).starts_with("Kconfig") && !lies_under(path, "tools")) ||
                         (lies_under_any(path, kMirroredFolders) && is_source(path));
  return is_wanted && is_plain(path) && !ends_with_any(path, kLeftoverSuffixes) &&
         !lies_under_any(path, kLeftOutFolders);
}

bool is_worth_entering(std::string_view folder) {
  if (!lies_under(folder, "tools")) {
    return !is_among(folder, kLeftOutFolders);
  }
  return std::any_of(kMirroredFolders.begin(), kMirroredFolders.end(), [&](std::string_view kept) {
    return kept == folder || lies_under(kept, folder) || lies_under(folder, kept);
  });
}

bool is_unpacked(std::string_view path) {
  return is_mirrored(path) ||
         (lies_under_any(path, std::array{kEventListsFolder, kKunitFolder}) && is_plain(path));
}

}  // namespace pmusim::linux_builder
