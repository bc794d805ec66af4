#include "harness/kernels/sources/selection.h"

#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

constexpr std::string_view kSourceSuffixes[] = {".c",   ".h",  ".S", ".sh", ".awk", ".pl",
                                                ".tbl", ".bc", ".y", ".l",  ".inc", ".include"};
constexpr std::string_view kLeftoverSuffixes[] = {
    ".lex.c", ".tab.c", ".tab.h", ".mod.c", ".asn1.c", ".asn1.h", ".orig", ".rej", "~"};
constexpr std::string_view kStraySuffixes[] = {".patch", ".diff", ".bak", ".old", ".save"};
constexpr std::string_view kLeftOutFolders[] = {"include/config", "include/generated",
                                                "arch/x86/include/generated", "usr/include",
                                                "scripts/mod"};

constexpr std::string_view kKernelFolders[] = {
    "arch", "block",  "certs", "crypto", "drivers", "fs",   "include",  "init",  "io_uring",
    "ipc",  "kernel", "lib",   "mm",     "net",     "rust", "security", "sound", "virt"};
constexpr std::string_view kCodeSuffixes[] = {".c", ".h", ".S", ".rs", ".tbl"};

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

bool is_kernel_code(std::string_view path) {
  const std::string_view name = base_name(path);
  const bool is_rule =
      name.starts_with("Makefile") || name.starts_with("Kbuild") || name.starts_with("Kconfig");
  if (lies_under_any(path, kKernelFolders)) {
    return is_rule || ends_with_any(name, kCodeSuffixes);
  }
  return is_rule && (name == path || path.substr(0, path.size() - name.size()) == "scripts/");
}

bool is_written_by_hand(std::string_view path) {
  const bool is_wanted = is_kernel_code(path) || is_mirrored(path) ||
                         (lies_under(path, "tools") && is_source(path)) ||
                         (lies_under(path, "Documentation") && path.ends_with(".rst"));
  return is_wanted && is_plain(path) && !ends_with_any(path, kLeftoverSuffixes) &&
         !ends_with_any(path, kStraySuffixes) && !lies_under_any(path, kLeftOutFolders) &&
         !contains(path, "/include/generated/");
}

bool is_in_perf_folder(std::string_view path) {
  return lies_under(path, "arch/x86/events") || lies_under(path, "kernel/events");
}

bool is_perf_header(std::string_view path) {
  return path.ends_with(".h") && (is_in_perf_folder(path) || (base_name(path) == "perf_event.h" &&
                                                              !lies_under(path, "tools")));
}

bool is_c_or_header(std::string_view path) {
  return path.ends_with(".c") || path.ends_with(".h");
}

bool is_script(std::string_view path) {
  const std::string_view name = base_name(path);
  const bool is_table_maker =
      lies_under(path, "lib") && (name.starts_with("gen_") || name.starts_with("mktables"));
  return !(is_c_or_header(path) || path.ends_with(".S")) || lies_under(path, "scripts") ||
         lies_under(path, "usr") || contains(path, "tools/") || is_table_maker;
}

std::string extra_folder_for(std::string_view path) {
  if (is_mirrored(path) || !is_kernel_code(path) || !is_source(path) || !is_plain(path) ||
      lies_under_any(path, kMirroredFolders) || lies_under(path, "arch") ||
      lies_under(path, "rust")) {
    return "";
  }
  const std::size_t first = path.find('/');
  const std::size_t second = path.find('/', first + 1);
  return std::string(path.substr(0, second == path.npos ? first : second));
}

bool is_built(std::string_view path) {
  return is_mirrored(path) || !extra_folder_for(path).empty();
}

bool comes_with(std::string_view path, std::string_view extra_folder) {
  const std::string_view top = extra_folder.substr(0, extra_folder.find('/'));
  const bool is_at_top = lies_under(path, top) && path.rfind('/') == top.size();
  return (is_at_top || (top != extra_folder && lies_under(path, extra_folder))) &&
         is_source(path) && is_plain(path) && !ends_with_any(path, kLeftoverSuffixes);
}

bool is_unpacked(std::string_view path) {
  return is_mirrored(path) ||
         (lies_under_any(path, std::array{kEventListsFolder, kKunitFolder}) && is_plain(path));
}

}  // namespace pmusim::kernels
