#include "harness/search/triage/cause.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <cctype>
#include <functional>

#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/strings.h"

namespace pmusim::causes {
namespace {

constexpr std::size_t kLongestSlug = 48;
constexpr std::size_t kHashDigits = 6;

std::string slug_of(std::string_view text) {
  std::string slug;
  for (const char letter : lower_case(text)) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      slug += letter;
    } else if (letter != '\'' && !slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  slug += slug.ends_with('-') ? "" : "-";
  return slug.substr(0, slug.rfind('-', kLongestSlug) + 1);
}

std::set<std::string> words_at(const boost::json::value& json, std::string_view key) {
  std::set<std::string> words;
  for (const boost::json::value& word : json.at(key).as_array()) {
    words.emplace(word.as_string());
  }
  return words;
}

}  // namespace

std::string Cause::key() const {
  return slug_of(fmt::format("{} {} {}", fault, fmt::join(circumstances, " "), function)) +
         Hash().add(description()).hex().substr(0, kHashDigits);
}

std::string Cause::description() const {
  std::string text = fmt::format("{} {}", function.empty() ? "the driver" : function, fault);
  if (!circumstances.empty()) {
    text += fmt::format(", given {}", fmt::join(circumstances, " and "));
  }
  return traits.empty() ? text : fmt::format("{} ({})", text, fmt::join(traits, ", "));
}

bool is_hardware_choice(const std::string& trait) {
  return trait.find(':') != std::string::npos;
}

bool explains(const Cause& general, const Cause& particular) {
  // One bug can leave a count too high, where a store shows it, or too low, where none does.
  const bool may_be_either =
      !general.circumstances.empty() && (general.function.empty() || particular.function.empty());
  return general.fault == particular.fault && general.circumstances == particular.circumstances &&
         (general.function == particular.function || may_be_either) &&
         std::ranges::includes(particular.traits, general.traits);
}

bool needs_hardware_of(const Cause& known, const Cause& failure) {
  std::set<std::string> choices = known.traits;
  std::erase_if(choices, std::not_fn(is_hardware_choice));
  return !choices.empty() && std::ranges::includes(failure.traits, choices);
}

bool same_cause(const Cause& one, const Cause& other) {
  return explains(one, other) || explains(other, one);
}

boost::json::object cause_json(const Cause& cause) {
  using boost::json::array;
  return {{"key", cause.key()},
          {"description", cause.description()},
          {"fault", cause.fault},
          {"function", cause.function},
          {"circumstances", array(cause.circumstances.begin(), cause.circumstances.end())},
          {"traits", array(cause.traits.begin(), cause.traits.end())}};
}

Cause read_cause(const boost::json::value& json) {
  try {
    return {std::string(json.at("fault").as_string()), std::string(json.at("function").as_string()),
            words_at(json, "circumstances"), words_at(json, "traits")};
  } catch (const std::exception&) {
    throw InputError("a failure's cause lacks a field, or has one of the wrong type");
  }
}

}  // namespace pmusim::causes
