#include "harness/kernels/changes/kept_changes.h"

#include <fmt/format.h>

#include "harness/kernels/cache.h"
#include "harness/kernels/text.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace {

// Files are numbered, since a path can be a file before a patch and a folder after it.
void write_texts(const KeptChanges::Texts& texts, const std::filesystem::path& folder) {
  int number = 0;
  for (const auto& [path, text] : texts) {
    write_file_and_folder(folder / std::to_string(number++),
                          fmt::format("{}{}{}", path, '\0', text));
  }
}

KeptChanges::Texts read_texts(const std::filesystem::path& folder) {
  KeptChanges::Texts texts;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string contents = read_file(entry.path());
    const std::size_t end = contents.find('\0');
    texts[contents.substr(0, end)] = contents.substr(end + 1);
  }
  return texts;
}

}  // namespace

void KeptChanges::write(const std::filesystem::path& entry) const {
  Texts numbers;
  for (const auto& [path, lines] : switched_off) {
    numbers[path] = fmt::format("{}", fmt::join(lines, " "));
  }
  write_texts(unpatched, entry / "unpatched");
  write_texts(patched, entry / "patched");
  write_texts(unbuilt, entry / "unbuilt");
  write_texts(numbers, entry / "switched-off");
  write_file(entry / "config", config);
}

KeptChanges KeptChanges::beside(const std::filesystem::path& elf) {
  const std::filesystem::path entry = elf.parent_path();
  KeptChanges kept{read_texts(entry / "unpatched"), read_texts(entry / "patched"),
                   read_texts(entry / "unbuilt")};
  for (const auto& [path, numbers] : read_texts(entry / "switched-off")) {
    for (const std::string_view number : words_of(numbers)) {
      kept.switched_off[path].insert(as_number<int>(number).value_or(0));
    }
  }
  if (std::filesystem::exists(entry / "config")) {
    kept.config = read_file(entry / "config");
  }
  return kept;
}

}  // namespace pmusim::kernels
