#include "harness/scenario/page_fields.h"

#include <array>

#include "harness/scenario/word_table.h"
#include "harness/support/number.h"

namespace pmusim {
namespace {

constexpr unsigned kEventPageBytes = 4096;

constexpr auto kPageFields = std::to_array<Word<PageField>>({
    {"version", {0, 4}},
    {"compat_version", {4, 4}},
    {"lock", {8, 4}},
    {"index", {12, 4}},
    {"offset", {16, 8, std::nullopt, true}},
    {"time_enabled", {24, 8}},
    {"time_running", {32, 8}},
    {"capabilities", {40, 8}},
    {"cap_bit0", {40, 8, 0}},
    {"cap_bit0_is_deprecated", {40, 8, 1}},
    {"cap_user_rdpmc", {40, 8, 2}},
    {"cap_user_time", {40, 8, 3}},
    {"cap_user_time_zero", {40, 8, 4}},
    {"cap_user_time_short", {40, 8, 5}},
    {"pmc_width", {48, 2}},
    {"time_shift", {50, 2}},
    {"time_mult", {52, 4}},
    {"time_offset", {56, 8}},
    {"time_zero", {64, 8}},
    {"size", {72, 4}},
    {"time_cycles", {80, 8}},
    {"time_mask", {88, 8}},
    {"data_head", {1024, 8}},
    {"data_tail", {1032, 8}},
    {"data_offset", {1040, 8}},
    {"data_size", {1048, 8}},
    {"aux_head", {1056, 8}},
    {"aux_tail", {1064, 8}},
    {"aux_offset", {1072, 8}},
    {"aux_size", {1080, 8}},
});

}  // namespace

PageField find_page_field(const Text& name) {
  if (name.text.find_first_of("0123456789") != 0) {
    return require_word(kPageFields, name, "page field").value;
  }
  const std::uint64_t offset = parse_number(name.text, name.place);
  if (offset >= kEventPageBytes || offset % 4 != 0) {
    throw InputError(name.place, "the offset of a page field is a multiple of 4 below 4096");
  }
  return {static_cast<unsigned>(offset), 4};
}

}  // namespace pmusim
