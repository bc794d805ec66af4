#include "harness/search/coverage/patch/image_sources.h"

#include <algorithm>
#include <utility>

#include "harness/support/files.h"

namespace pmusim::coverage {
namespace {

constexpr std::uint16_t with_letter(std::uint16_t hash, char letter) {
  return hash * 131 + letter;
}

}  // namespace

ImageSources::ImageSources(DriverFiles files, const KernelConfig& config, const LineMap* lines)
    : files_(std::move(files)), config_(config), lines_(lines) {}

bool ImageSources::has(const std::string& path) const {
  return std::filesystem::is_regular_file(files_.sources / path);
}

bool ImageSources::has_as_library(const std::string& path) {
  return std::ranges::any_of(program().units(), [&](symbols::Unit& unit) {
    return symbols::has_path_suffix(unit.main_file(), path);
  });
}

const CSource& ImageSources::source(const std::string& path) {
  const auto known = sources_.find(path);
  return known != sources_.end()
             ? known->second
             : sources_.try_emplace(path, path, read_file(files_.sources / path), config_)
                   .first->second;
}

StatementMap& ImageSources::statements(const CSource& source) {
  static const std::vector<CodeSpot> none;
  const auto file = lines().find(source.path());
  return statements_
      .try_emplace(source.path(), source, file == lines().end() ? none : file->second.spots, code())
      .first->second;
}

std::vector<const CSource*> ImageSources::sources_with(std::string_view word) {
  if (words_.empty()) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(files_.sources)) {
      if (entry.is_directory()) {
        continue;
      }
      WordSet& words = words_[entry.path().lexically_relative(files_.sources)];
      std::uint16_t hash = 0;
      for (const char letter : read_file(entry.path())) {
        const bool is_in_word = is_word_letter(letter);
        words[is_in_word ? 0 : hash] = true;
        hash = is_in_word ? with_letter(hash, letter) : 0;
      }
      words[hash] = true;
    }
  }
  std::uint16_t hash = 0;
  for (const char letter : word) {
    hash = with_letter(hash, letter);
  }
  std::vector<const CSource*> found;
  for (const auto& [path, words] : words_) {
    if (words[hash]) {
      found.push_back(&source(path));
    }
  }
  return found;
}

symbols::Program& ImageSources::program() {
  return program_ ? *program_ : program_.emplace(files_.elf, files_.sources);
}

const MachineCode& ImageSources::code() {
  return code_ ? *code_ : code_.emplace(files_.elf);
}

const LineMap& ImageSources::lines() {
  if (lines_ == nullptr) {
    own_lines_ = map_lines(Image(files_.elf), program());
    lines_ = &own_lines_;
  }
  return *lines_;
}

}  // namespace pmusim::coverage
