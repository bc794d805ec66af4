#include "harness/scenario/event.h"

#include <fmt/core.h>

#include <cstring>

#include "harness/scenario/vocabulary.h"
#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// The layout is spelled out because the host's header may be older than the simulated kernel.
struct AttributeField {
  std::string_view name;
  unsigned offset;  // in bytes
  unsigned width;   // in bits
  unsigned shift = 0;
};

constexpr auto kAttributeFields = std::to_array<AttributeField>({
    {"type", 0, 32},
    {"size", 4, 32},
    {"config", 8, 64},
    {"sample_period", 16, 64},
    {"sample_freq", 16, 64},
    {"sample_type", 24, 64},
    {"read_format", 32, 64},
    {"disabled", 40, 1, 0},
    {"inherit", 40, 1, 1},
    {"pinned", 40, 1, 2},
    {"exclusive", 40, 1, 3},
    {"exclude_user", 40, 1, 4},
    {"exclude_kernel", 40, 1, 5},
    {"exclude_hv", 40, 1, 6},
    {"exclude_idle", 40, 1, 7},
    {"mmap", 40, 1, 8},
    {"comm", 40, 1, 9},
    {"freq", 40, 1, 10},
    {"inherit_stat", 40, 1, 11},
    {"enable_on_exec", 40, 1, 12},
    {"task", 40, 1, 13},
    {"watermark", 40, 1, 14},
    {"precise_ip", 40, 2, 15},
    {"mmap_data", 40, 1, 17},
    {"sample_id_all", 40, 1, 18},
    {"exclude_host", 40, 1, 19},
    {"exclude_guest", 40, 1, 20},
    {"exclude_callchain_kernel", 40, 1, 21},
    {"exclude_callchain_user", 40, 1, 22},
    {"mmap2", 40, 1, 23},
    {"comm_exec", 40, 1, 24},
    {"use_clockid", 40, 1, 25},
    {"context_switch", 40, 1, 26},
    {"write_backward", 40, 1, 27},
    {"namespaces", 40, 1, 28},
    {"ksymbol", 40, 1, 29},
    {"bpf_event", 40, 1, 30},
    {"aux_output", 40, 1, 31},
    {"cgroup", 40, 1, 32},
    {"text_poke", 40, 1, 33},
    {"build_id", 40, 1, 34},
    {"inherit_thread", 40, 1, 35},
    {"remove_on_exec", 40, 1, 36},
    {"sigtrap", 40, 1, 37},
    {"defer_callchain", 40, 1, 38},
    {"defer_output", 40, 1, 39},
    {"wakeup_events", 48, 32},
    {"wakeup_watermark", 48, 32},
    {"bp_type", 52, 32},
    {"bp_addr", 56, 64},
    {"kprobe_func", 56, 64},
    {"uprobe_path", 56, 64},
    {"config1", 56, 64},
    {"bp_len", 64, 64},
    {"kprobe_addr", 64, 64},
    {"probe_offset", 64, 64},
    {"config2", 64, 64},
    {"branch_sample_type", 72, 64},
    {"sample_regs_user", 80, 64},
    {"sample_stack_user", 88, 32},
    {"clockid", 92, 32},
    {"sample_regs_intr", 96, 64},
    {"aux_watermark", 104, 32},
    {"sample_max_stack", 108, 16},
    {"aux_sample_size", 112, 32},
    {"aux_action", 116, 32},
    {"aux_start_paused", 116, 1, 0},
    {"aux_pause", 116, 1, 1},
    {"aux_resume", 116, 1, 2},
    {"sig_data", 120, 64},
    {"config3", 128, 64},
    {"config4", 136, 64},
    {"sample_simd_regs_enabled", 144, 16},
    {"sample_simd_pred_reg_qwords", 146, 16},
    {"sample_simd_vec_reg_qwords", 148, 16},
    {"sample_simd_pred_reg_intr", 152, 32},
    {"sample_simd_pred_reg_user", 156, 32},
    {"sample_simd_vec_reg_intr", 160, 64},
    {"sample_simd_vec_reg_user", 168, 64},
});

constexpr auto kSampleBits = std::to_array<Word<unsigned>>({
    {"ip", 0},
    {"tid", 1},
    {"time", 2},
    {"addr", 3},
    {"read", 4},
    {"callchain", 5},
    {"id", 6},
    {"cpu", 7},
    {"period", 8},
    {"stream_id", 9},
    {"raw", 10},
    {"branch_stack", 11},
    {"regs_user", 12},
    {"stack_user", 13},
    {"weight", 14},
    {"data_src", 15},
    {"identifier", 16},
    {"transaction", 17},
    {"regs_intr", 18},
    {"phys_addr", 19},
    {"aux", 20},
    {"cgroup", 21},
    {"data_page_size", 22},
    {"code_page_size", 23},
    {"weight_struct", 24},
});

}  // namespace

void set_attribute(EventAttributes& attributes, const Text& field, std::uint64_t value) {
  const AttributeField layout = require_word(kAttributeFields, field, "attr field");
  const std::uint64_t largest = ~0ULL >> (64 - layout.width);
  if (value > largest) {
    throw InputError(field.place, fmt::format("{} does not fit in '{}', which holds at most {}",
                                              value, field.text, largest));
  }
  auto* bytes = reinterpret_cast<unsigned char*>(&attributes) + layout.offset;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  word = (word & ~(largest << layout.shift)) | value << layout.shift;
  std::memcpy(bytes, &word, sizeof(word));
}

EventAttributes attribute_bits(const Text& field) {
  EventAttributes bits;
  set_attribute(bits, field,
                ~0ULL >> (64 - require_word(kAttributeFields, field, "attr field").width));
  return bits;
}

std::uint64_t sample_bit(const Text& name) {
  return 1ULL
         << require_word(kSampleBits, {lower_case(name.text), name.place}, "sample type").value;
}

std::vector<std::string> sample_names() {
  return words_of(kSampleBits);
}

std::vector<std::string> attribute_names() {
  return words_of(kAttributeFields);
}

}  // namespace pmusim
