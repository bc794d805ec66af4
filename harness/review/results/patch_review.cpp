#include "harness/review/results/patch_review.h"

#include <algorithm>

namespace pmusim::review {
namespace {

template <typename Enum>
std::string hyphenated(Enum value) {
  std::string name = boost::describe::enum_to_string(value, "");
  std::ranges::replace(name, '_', '-');
  return name;
}

template <typename Enum>
Enum from_hyphenated(const boost::json::value& json) {
  std::string name = json.as_string().c_str();
  std::ranges::replace(name, '-', '_');
  Enum value{};
  if (!boost::describe::enum_from_string(name.c_str(), value)) {
    throw InputError("this result needs a newer pmusim");
  }
  return value;
}

}  // namespace

std::string name_of(PatchVerdict verdict) {
  return hyphenated(verdict);
}

std::string name_of(Gap gap) {
  return hyphenated(gap);
}

void tag_invoke(boost::json::value_from_tag /*tag*/, boost::json::value& json,
                PatchVerdict verdict) {
  json = name_of(verdict);
}

void tag_invoke(boost::json::value_from_tag /*tag*/, boost::json::value& json, Gap gap) {
  json = name_of(gap);
}

PatchVerdict tag_invoke(boost::json::value_to_tag<PatchVerdict> /*tag*/,
                        const boost::json::value& json) {
  return from_hyphenated<PatchVerdict>(json);
}

Gap tag_invoke(boost::json::value_to_tag<Gap> /*tag*/, const boost::json::value& json) {
  return from_hyphenated<Gap>(json);
}

}  // namespace pmusim::review
