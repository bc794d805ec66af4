#include "harness/scenario/profile/profile_loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "harness/scenario/profile/profile_keys.h"
#include "harness/scenario/word_table.h"
#include "harness/support/embedded_file.h"
#include "harness/support/files.h"
#include "harness/support/number.h"
#include "harness/support/strings.h"

namespace pmusim {

std::span<const EmbeddedFile> embedded_profiles();

namespace {

namespace fs = std::filesystem;

constexpr int kMaxBases = 8;
constexpr std::size_t kMostProfileBytes = 128 << 10;  // a chain of bases is all read at once

// Other names of the built-in processors, as squeezed() gives them.
constexpr std::pair<std::string_view, std::string_view> kOtherNames[] = {
    {"haswellx", "haswell"},   {"haswellep", "haswell"},
    {"hsx", "haswell"},        {"skylakesp", "skylake-x"},
    {"skx", "skylake-x"},      {"icelakesp", "icelake-x"},
    {"icx", "icelake-x"},      {"sapphirerapidsx", "sapphirerapids"},
    {"spr", "sapphirerapids"}, {"adl", "alderlake"},
    {"lnl", "lunarlake"},      {"ptl", "pantherlake"}};

// "AMD Zen 4" becomes "zen4".
std::string squeezed(std::string_view name) {
  std::string word = lower_case(name);
  std::erase_if(word, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  for (const std::string_view vendor : {"intel", "amd"}) {
    word.erase(0, word.starts_with(vendor) ? vendor.size() : 0);
  }
  return word;
}

model::Profile load_named(const Node& name, const fs::path& directory, int depth);

std::string profile_name(const fs::path& file) {
  return file.stem().string();
}

model::Profile load_base(const Node& map, const fs::path& directory, int depth) {
  const Node* base = map.map("a profile").find("base");
  if (base == nullptr) {
    map.require("vendor");
    return {.name = "custom"};
  }
  if (depth == kMaxBases) {
    throw InputError(base->place,
                     fmt::format("more than {} bases; is a profile its own base?", kMaxBases));
  }
  return load_named(*base, directory, depth + 1);
}

model::Profile load_file(const Node& document, const fs::path& file, int depth) {
  model::Profile profile = load_base(document, file.parent_path(), depth);
  profile.name = profile_name(file);
  apply_profile_keys(document, profile);
  return profile;
}

model::Profile load_named(const Node& name, const fs::path& directory, int depth) {
  const std::string& written = name.scalar("a CPU profile");
  const std::string word = builtin_profile_for(written, directory).value_or(written);
  // A search makes thousands of scenarios a second, and parsing would cost more than running them.
  static std::map<std::string, model::Profile> built_in;
  if (const auto known = built_in.find(word); known != built_in.end()) {
    return known->second;
  }
  for (const EmbeddedFile& file : embedded_profiles()) {
    if (profile_name(file.name) == word) {
      const Node document = parse_document(file.text, std::string(file.name));
      return built_in.emplace(word, load_file(document, file.name, 0)).first->second;
    }
  }
  const fs::path path = directory / word;
  std::error_code error;
  if (fs::is_regular_file(path, error)) {
    return load_file(parse_document(read_file(path, kMostProfileBytes), path), path, depth);
  }
  if (word.find_first_of("./") != std::string::npos) {
    throw InputError(name.place, fmt::format("there is no profile file '{}'", path.string()));
  }
  throw InputError(name.place, unknown_word("CPU", word, builtin_profiles()));
}

const model::Choice& choice_named(const Text& name) {
  if (const model::Choice* choice = model::find_choice(name.text)) {
    return *choice;
  }
  throw InputError(name.place,
                   unknown_word("hardware choice", name.text, words_of(model::all_choices())));
}

std::uint64_t choice_value(const model::Choice& choice, const Text& value,
                           std::uint64_t frequency_hz) {
  if (choice.kind == model::Choice::Kind::number) {
    return parse_number(value.text, value.place);
  }
  if (choice.kind == model::Choice::Kind::duration) {
    return parse_duration(value.text, value.place).cycles(frequency_hz);
  }
  const auto found = std::find(choice.words.begin(), choice.words.end(), value.text);
  if (found == choice.words.end()) {
    throw InputError(value.place,
                     unknown_word(fmt::format("{} value", choice.name), value.text, choice.words));
  }
  return found - choice.words.begin();
}

}  // namespace

model::Profile load_profile(const Node& cpu, const fs::path& relative_to) {
  const bool is_map = cpu.kind == Node::Kind::map;
  model::Profile profile =
      is_map ? load_base(cpu, relative_to, 0) : load_named(cpu, relative_to, 0);
  if (is_map) {
    apply_profile_keys(cpu, profile);
  }
  check_profile(profile, cpu.place);
  return profile;
}

std::vector<std::string> builtin_profiles() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_profiles()) {
    names.push_back(profile_name(file.name));
  }
  return names;
}

std::optional<std::string> builtin_profile_for(const std::string& name,
                                               const fs::path& relative_to) {
  static const std::vector<std::string> kNames = builtin_profiles();
  if (std::ranges::count(kNames, name) != 0) {
    return name;
  }
  if (std::error_code error; fs::is_regular_file(relative_to / name, error)) {
    return std::nullopt;
  }
  const std::string word = squeezed(name);
  if (const auto found = std::ranges::find(kNames, word, squeezed); found != kNames.end()) {
    return *found;
  }
  for (const auto& [other, own] : kOtherNames) {
    if (word == other) {
      return std::string(own);
    }
  }
  return std::nullopt;
}

void set_choice(model::Choices& choices, const Setting& setting) {
  const model::Choice& choice = choice_named(setting.name);
  if (!choice.zero_word.empty() && setting.value.text == choice.zero_word) {
    choice.set(choices, 0);
    return;
  }
  const std::uint64_t value = choice_value(choice, setting.value, choices.frequency_hz);
  if (value < choice.minimum || value > choice.maximum) {
    const char* unit = choice.kind == model::Choice::Kind::duration ? " cycles" : "";
    throw InputError(setting.value.place, fmt::format("{} must be from {} to {}{}", choice.name,
                                                      choice.minimum, choice.maximum, unit));
  }
  choice.set(choices, value);
}

}  // namespace pmusim
