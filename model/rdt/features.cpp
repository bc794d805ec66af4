#include "model/rdt/features.h"

#include <algorithm>

#include "model/core/bits.h"

namespace pmusim::model::rdt {
namespace {

constexpr unsigned kBaseWidth = 24;
constexpr unsigned kUnstatedAmdWidth = 44;
constexpr unsigned kDataBits = 62;

}  // namespace

Features features_of(const Profile& profile, const Choices& choices) {
  const CoreType& type = profile.core_types.front();
  CpuidWords words = listed_cpuid(type, 0xf, 1);
  if (!has_bit(listed_cpuid(type, 7)[1], 12) || words[1] == 0) {
    return {};
  }
  report_choices(choices, words);
  const unsigned offset = field(words[0], 7, 0);
  const bool unstated = offset == 0 && choices.mbm_width == 0 && profile.vendor == Vendor::amd;
  return {.rmids = std::min(words[2], kMaxRmids - 1) + 1,
          .events = (words[3] & 7) << 1,
          .bytes_per_unit = words[1],
          .width = unstated ? kUnstatedAmdWidth : std::min(kBaseWidth + offset, kDataBits)};
}

void report_choices(const Choices& choices, CpuidWords& words) {
  if (choices.mbm_width != 0) {
    words[0] = (words[0] & ~bits(7, 0)) | (choices.mbm_width - kBaseWidth);
  }
  if (choices.mbm_bytes_per_unit != 0) {
    words[1] = choices.mbm_bytes_per_unit;
  }
}

}  // namespace pmusim::model::rdt
