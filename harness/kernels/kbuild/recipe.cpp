#include "harness/kernels/kbuild/recipe.h"

#include <fmt/format.h>

#include "harness/kernels/text.h"
#include "harness/support/embedded_file.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

namespace pmusim {

std::span<const EmbeddedFile> linux_service_files();
std::span<const EmbeddedFile> resctrl_service_files();

namespace kernels {
namespace {

constexpr std::string_view kLeftOut = "left-out";

std::vector<ListedFile> parse_list(std::string_view objects) {
  std::vector<ListedFile> files;
  for (const std::string_view line : lines_of(objects)) {
    std::vector<std::string_view> words = words_of(line.substr(0, line.find('#')));
    if (words.empty() || words[0] == kLeftOut) {
      continue;
    }
    const bool is_optional = words.back().ends_with('?');
    words.back().remove_suffix(is_optional ? 1 : 0);
    if (words.size() != 2 || (words[0] != "driver" && words[0] != "service") ||
        !words[1].ends_with(".c")) {
      throw BuildError(
          fmt::format("objects.list: '{}' is not 'driver PATH.c' or 'service PATH.c'", line));
    }
    files.push_back({std::string(words[1]),
                     words[0] == "driver" ? toolchain::Role::driver : toolchain::Role::service,
                     is_optional});
  }
  return files;
}

}  // namespace

std::vector<ListedFile> Recipe::listed_files() const {
  return parse_list(objects);
}

std::vector<ListedFile> Recipe::resctrl_files() const {
  return parse_list(resctrl_objects);
}

std::set<std::string> Recipe::left_out_files() const {
  std::set<std::string> paths;
  for (const std::string_view list : {objects, resctrl_objects}) {
    for (const std::string_view line : lines_of(list)) {
      if (line.starts_with(kLeftOut)) {
        paths.emplace(words_of(line).back());
      }
    }
  }
  return paths;
}

std::string Recipe::digest(bool with_resctrl) const {
  Hash hash;
  hash.add(config).add(objects).add(sections).add(missing);
  for (const auto& [name, text] : services) {
    hash.add(name).add(text);
  }
  if (with_resctrl) {
    hash.add(resctrl_objects);
    for (const auto& [name, text] : resctrl_services) {
      hash.add(name).add(text);
    }
  }
  return hash.hex();
}

Recipe embedded_recipe() {
  Recipe recipe;
  for (const EmbeddedFile& file : linux_service_files()) {
    if (file.name == "kernel.config") {
      recipe.config = file.text;
    } else if (file.name == "objects.list") {
      recipe.objects = file.text;
    } else if (file.name == "missing.list") {
      recipe.missing = file.text;
    } else if (file.name == "image.lds") {
      recipe.sections = file.text;
    } else {
      recipe.services[file.name] = file.text;
    }
  }
  for (const EmbeddedFile& file : resctrl_service_files()) {
    (file.name == "objects.list" ? recipe.resctrl_objects : recipe.resctrl_services[file.name]) =
        file.text;
  }
  return recipe;
}

}  // namespace kernels
}  // namespace pmusim
