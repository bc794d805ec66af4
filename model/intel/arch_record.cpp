#include "model/intel/arch_record.h"

namespace pmusim::model::intel {
namespace {

constexpr unsigned kArchLongMode = 30;
constexpr unsigned kArchXmm = 49;
constexpr unsigned kArchRegisters = 61;
constexpr unsigned kArchMemory = 62;
constexpr unsigned kArchBasic = 63;
constexpr std::uint64_t kArchCounterGroups = bits(kArchMetrics, kArchGeneralCounters);
constexpr std::uint64_t kArchLbrs = bits(41, 40);

constexpr std::size_t kArchHeaderWords = 2;
constexpr std::size_t kArchLbrHeaderWords = 6;

// Where each group starts, in words.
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
  at.registers = kArchHeaderWords + 6 + sized(bit(kArchMemory), 8);
  at.lbrs = at.registers + sized(bit(kArchRegisters), 20) + sized(bit(kArchXmm), 2 + 32);
  at.counters = at.lbrs + sized(kArchLbrs, kArchLbrHeaderWords + 3 * lbr_entries(layout));
  at.end = at.counters + sized(kArchCounterGroups, layout.counter_group_words());
  at.end += at.end % 2;  // PEBS_INDEX counts in units of 16 bytes
  return at;
}

}  // namespace

std::size_t arch_record_words(const RecordLayout& layout) {
  return arch_offsets(layout).end;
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
  if (has_bit(groups, kArchRegisters)) {
    put_registers(contents, words + at.registers);
  }
  if ((groups & kArchLbrs) != 0) {
    words[at.lbrs + 2] = lbr_entries(contents.layout);
  }
  if ((groups & kArchCounterGroups) != 0) {
    put_counter_group(contents, words + at.counters);
  }
}

}  // namespace pmusim::model::intel
