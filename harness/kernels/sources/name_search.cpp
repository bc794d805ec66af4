#include "harness/kernels/sources/name_search.h"

#include <algorithm>
#include <cctype>

#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

bool is_name_letter(unsigned char letter) {
  return letter == '_' || std::isalnum(letter) != 0;
}

bool may_be_definition(std::string_view text, std::size_t at, std::string_view name) {
  const std::size_t start = text.rfind('\n', at) + 1;
  const std::string_view line = text.substr(start, text.find('\n', at) - start);
  const bool is_prototype = text.substr(at + name.size()).starts_with('(') && line.ends_with(");");
  const bool is_use = line.find_first_of("{=") < at - start;
  return !is_use && is_name_letter(line[0]) && !line.starts_with("static ") &&
         !line.starts_with("extern ") && !is_prototype;
}

}  // namespace

std::vector<std::size_t> places_of_name(std::string_view text, std::string_view name) {
  std::vector<std::size_t> places;
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_name_letter(text[at - 1])) &&
        (end == text.size() || !is_name_letter(text[end]))) {
      places.push_back(at);
    }
  }
  return places;
}

NameSearch::NameSearch(const Snapshot& tree, const Snapshot::Filter& searched) {
  for (const auto& [path, file] : tree.files()) {
    if ((path.ends_with(".c") || path.ends_with(".S")) && searched(path)) {
      texts_[path] = tree.read(path);
    }
  }
}

std::vector<std::string> NameSearch::files_that_mention(std::string_view name) const {
  std::vector<std::string> paths;
  for (const auto& [path, text] : texts_) {
    if (!places_of_name(text, name).empty()) {
      paths.push_back(path);
    }
  }
  return paths;
}

std::vector<std::string> NameSearch::files_that_may_define(std::string_view name) const {
  std::vector<std::string> paths = files_that_mention(name);
  std::erase_if(paths, [&](const std::string& path) {
    const std::string& text = texts_.at(path);
    return std::ranges::none_of(places_of_name(text, name),
                                [&](std::size_t at) { return may_be_definition(text, at, name); });
  });
  return paths;
}

}  // namespace pmusim::kernels
