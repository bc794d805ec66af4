#include "model/intel/pebs_record.h"

#include <bit>

#include "model/core/made_up_instruction.h"
#include "model/intel/register_map.h"

namespace pmusim::model::intel {
namespace {

// Bits of PEBS_DATA_CFG.
constexpr unsigned kMemoryGroup = 0;
constexpr unsigned kRegisterGroup = 1;
constexpr unsigned kLbrGroup = 3;
constexpr unsigned kCounterGroup = 4;
constexpr unsigned kMetricsGroup = 5;

constexpr std::size_t kBasicWords = 4;
constexpr std::uint64_t kRecordedFlags = 0x202;

// Bits of CFG_C and of the header of an architectural record.
constexpr unsigned kArchLongMode = 30;
constexpr unsigned kArchXmm = 49;
constexpr unsigned kArchRegisters = 61;
constexpr unsigned kArchMemory = 62;
constexpr unsigned kArchBasic = 63;
constexpr std::uint64_t kArchCounterGroups = bits(kArchMetrics, kArchGeneralCounters);
constexpr std::uint64_t kArchLbrs = bits(41, 40);

constexpr std::size_t kArchHeaderWords = 2;
constexpr std::size_t kArchBasicWords = 6;
constexpr std::size_t kArchLbrHeaderWords = 6;

constexpr Registers made_up_registers() {
  constexpr unsigned kStackPointer = 4;
  constexpr unsigned kFramePointer = 5;
  Registers registers;
  for (unsigned i = 0; i < registers.general.size(); ++i) {
    registers.general[i] = i == kStackPointer || i == kFramePointer ? 0 : kRecordedRegister + i;
  }
  return registers;
}

// PEBS is trap-like: the registers show the state after the triggering instruction.
void put_registers(const RecordContents& contents, std::uint64_t* words) {
  // A fixed record has ax, bx, cx, dx, si, di, bp and sp. The others go by the encodings.
  constexpr std::array<unsigned, 8> kFixedOrder = {0, 3, 1, 2, 6, 7, 5, 4};
  static constexpr Registers kMadeUp = made_up_registers();
  const Registers* real = contents.bank->registers();
  words[0] = real != nullptr ? real->flags : kRecordedFlags;
  words[1] = real != nullptr ? real->ip : contents.eventing_ip + 1;
  const Registers* registers = contents.has_made_up_values ? &kMadeUp : real;
  for (unsigned i = 0; registers != nullptr && i < registers->general.size(); ++i) {
    const bool is_reordered = contents.layout.format < 4 && i < kFixedOrder.size();
    words[2 + i] = registers->general[is_reordered ? kFixedOrder[i] : i];
  }
}

std::uint64_t data_address(const RecordContents& contents) {
  return contents.has_made_up_values ? data_address_of(contents.eventing_ip) : 0;
}

void put_counter_group(const RecordContents& contents, std::uint64_t* words) {
  const RecordLayout& layout = contents.layout;
  *words++ = layout.snapshot_counters();
  *words++ = layout.has_metrics() ? 3 : 0;
  for (const unsigned index : SetBits(layout.snapshot_counters())) {
    *words++ = contents.bank->value(index);
  }
  if (layout.has_metrics()) {
    *words++ = contents.bank->value(kSlotsCounter);
    *words = contents.metrics;
  }
}

void put_branches(const RecordContents& contents, std::size_t count, std::uint64_t* words) {
  for (unsigned age = 0; age < count && contents.branches_of != nullptr; ++age) {
    words = std::ranges::copy(
                contents.branches_of->branches.entry(contents.branches_of->storage, age), words)
                .out;
  }
}

// Where an adaptive group starts. The order is that of their bits: memory, registers, XMM, LBRs.
std::size_t words_before(unsigned group, std::uint64_t groups) {
  const std::array<std::size_t, 4> sizes = {4, 18, 32, 3 * (field(groups, 31, 24) + 1)};
  std::size_t words = kBasicWords;
  for (const unsigned earlier : SetBits(groups & (bit(group) - 1))) {
    words += sizes[earlier];
  }
  return words;
}

bool has_counter_header(std::uint64_t groups) {
  return has_bit(groups, kCounterGroup) || has_bit(groups, kMetricsGroup);
}

void put_adaptive_record(const RecordContents& contents, std::vector<std::uint64_t>& words) {
  const std::uint64_t groups = contents.layout.groups;
  words[0] = field(groups, 31, 0) | (8 * words.size()) << 48;
  words[1] = contents.eventing_ip;
  words[2] = contents.served;
  words[3] = contents.bank->now();
  if (has_bit(groups, kMemoryGroup)) {
    words[kBasicWords] = data_address(contents);
  }
  if (has_bit(groups, kRegisterGroup)) {
    put_registers(contents, &words[words_before(kRegisterGroup, groups)]);
  }
  if (has_bit(groups, kLbrGroup)) {
    put_branches(contents, field(groups, 31, 24) + 1, &words[words_before(kLbrGroup, groups)]);
  }
  if (has_counter_header(groups)) {
    put_counter_group(contents, &words[words_before(kCounterGroup, groups)]);
  }
}

void put_fixed_record(const RecordContents& contents, std::vector<std::uint64_t>& words) {
  put_registers(contents, words.data());
  words[0x98 / 8] = data_address(contents);
  words[0xb0 / 8] = contents.eventing_ip;
  if (contents.layout.format == 3) {
    words[0x90 / 8] = contents.served;
    words[0xc0 / 8] = contents.bank->now();
  } else {
    words[0x90 / 8] = contents.status;
  }
}

// Where each group of an architectural record starts, in words.
struct ArchOffsets {
  std::size_t registers = 0;
  std::size_t lbrs = 0;
  std::size_t counters = 0;
  std::size_t end = 0;
};

std::size_t lbr_entries(const RecordLayout& layout) {
  const std::uint64_t code = field(layout.groups, 41, 40);
  return code == 3 ? layout.lbr_depth : 8 * code;
}

ArchOffsets arch_offsets(const RecordLayout& layout) {
  const auto sized = [&layout](std::uint64_t group, std::size_t words) {
    return (layout.groups & group) != 0 ? words : 0;
  };
  ArchOffsets at;
  at.registers = kArchHeaderWords + kArchBasicWords + sized(bit(kArchMemory), 8);
  at.lbrs = at.registers + sized(bit(kArchRegisters), 20) + sized(bit(kArchXmm), 2 + 32);
  at.counters = at.lbrs + sized(kArchLbrs, kArchLbrHeaderWords + 3 * lbr_entries(layout));
  at.end = at.counters + sized(kArchCounterGroups, layout.counter_group_words());
  at.end += at.end % 2;  // PEBS_INDEX counts in units of 16 bytes
  return at;
}

void put_arch_record(const RecordContents& contents, std::uint64_t* words) {
  const ArchOffsets at = arch_offsets(contents.layout);
  const std::uint64_t groups =
      contents.layout.groups &
      (kArchCounterGroups | kArchLbrs | bit(kArchXmm) | bit(kArchRegisters) | bit(kArchMemory));
  words[0] = 8 * at.end | bit(kArchLongMode) | groups | bit(kArchBasic);
  words[kArchHeaderWords] = contents.eventing_ip;
  words[kArchHeaderWords + 1] = contents.served;
  words[kArchHeaderWords + 2] = contents.bank->now();
  if (has_bit(groups, kArchMemory)) {
    words[kArchHeaderWords + kArchBasicWords] = data_address(contents);
  }
  if (has_bit(groups, kArchRegisters)) {
    put_registers(contents, words + at.registers);
  }
  if ((groups & kArchLbrs) != 0) {
    words[at.lbrs + 2] = lbr_entries(contents.layout);
    put_branches(contents, lbr_entries(contents.layout), words + at.lbrs + kArchLbrHeaderWords);
  }
  if ((groups & kArchCounterGroups) != 0) {
    put_counter_group(contents, words + at.counters);
  }
}

}  // namespace

std::uint64_t RecordLayout::snapshot_counters() const {
  if (format == kArchPebsFormat) {
    return counters & ((has_bit(groups, kArchGeneralCounters) ? bits(31, 0) : 0) |
                       (has_bit(groups, kArchFixedCounters) ? bits(63, kFirstFixed) : 0));
  }
  const std::uint64_t chosen = field(groups, 47, 32) | field(groups, 55, 48) << kFirstFixed;
  return has_bit(groups, kCounterGroup) ? chosen & counters : 0;
}

bool RecordLayout::has_metrics() const {
  return has_bit(groups, format == kArchPebsFormat ? kArchMetrics : kMetricsGroup);
}

std::size_t RecordLayout::counter_group_words() const {
  return 2 + std::popcount(snapshot_counters()) + (has_metrics() ? 2 : 0);
}

std::uint64_t RecordLayout::records_between(std::uint64_t from, std::uint64_t to) const {
  return from >= to ? 0 : (to - from - 1) / size_bytes() + 1;
}

std::size_t RecordLayout::size_bytes() const {
  if (format < 4) {
    return format == 3 ? 200 : 192;
  }
  if (format == kArchPebsFormat) {
    return 8 * arch_offsets(*this).end;
  }
  return 8 * (words_before(kCounterGroup, groups) +
              (has_counter_header(groups) ? counter_group_words() : 0));
}

void format_record(const RecordContents& contents, std::vector<std::uint64_t>& words) {
  words.assign(contents.layout.size_bytes() / 8, 0);
  if (contents.layout.format < 4) {
    put_fixed_record(contents, words);
  } else if (contents.layout.format == kArchPebsFormat) {
    put_arch_record(contents, words.data());
  } else {
    put_adaptive_record(contents, words);
  }
}

}  // namespace pmusim::model::intel
