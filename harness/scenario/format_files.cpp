#include "harness/scenario/format_files.h"

#include <filesystem>
#include <span>

#include "harness/scenario/word_table.h"
#include "harness/support/embedded_file.h"

namespace pmusim {

std::span<const EmbeddedFile> embedded_format_files();

std::string_view schema_outline() {
  return require_word(embedded_format_files(), {"schema.yaml"}, "file").text;
}

std::vector<std::string> template_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_format_files()) {
    if (file.name.starts_with("templates/")) {
      names.push_back(std::filesystem::path(file.name).stem());
    }
  }
  return names;
}

std::string_view template_text(const Text& name) {
  const auto* file = find_word(embedded_format_files(), "templates/" + name.text + ".yaml");
  if (file == nullptr) {
    throw InputError(name.place, unknown_word("template", name.text, template_names()));
  }
  return file->text;
}

}  // namespace pmusim
