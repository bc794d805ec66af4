#include <algorithm>

#include "model/intel/pebs_buffer.h"
#include "model/intel/perfmon.h"

namespace pmusim::model::intel {
namespace {

constexpr unsigned kConfigSnapshotted = 35;
constexpr unsigned kConfigPebs = 63;
constexpr std::uint32_t kArchLbrDepth = 0x14cf;

// The field holds the low half of a negative number. Software that wants no reload leaves it 0.
std::uint64_t reload_value(std::uint64_t config) {
  return field(config, 31, 0) == 0 ? 0 : bits(kCounterBits - 1, 32) | field(config, 31, 0);
}

}  // namespace

void Perfmon::write_causes(unsigned index, std::uint64_t value) {
  state.causes[index] = value;
  state.reloaded = with_bit(state.reloaded, index, value != 0);
}

void Perfmon::write_config(unsigned index, std::uint64_t value) {
  // An assist that this write completes still has the groups and the reload value from before it.
  if (state.features.has_arch_pebs() && !has_bit(value, kConfigPebs)) {
    settle_stopped_assists(bank_.running() & ~bit(index));
  }
  state.configs[index] = value;
  state.snapshotted = with_bit(state.snapshotted, index, has_bit(value, kConfigSnapshotted));
  if (state.features.has_arch_pebs()) {
    write_pebs_enable(with_bit(state.pebs_enable, index, has_bit(value, kConfigPebs)));
  }
}

void Perfmon::auto_reload(std::uint64_t causes, std::uint64_t spared) {
  const bool all = choices().reload_when_stopped == Choices::StoppedReload::reloads;
  for (const unsigned index : SetBits(state.reloaded & ~spared)) {
    if ((state.causes[index] & causes) != 0 && (all || has_bit(bank_.running(), index))) {
      bank_.reload(index, reload_value(state.configs[index]));
      state.status &= ~(bit(index) & causes & state.causes[index]);
    }
  }
}

RecordLayout Perfmon::arch_layout(std::uint64_t served) const {
  RecordLayout layout{.format = kArchPebsFormat, .counters = state.snapshotted};
  for (const unsigned index : SetBits(served)) {
    layout.groups |= state.configs[index];
  }
  layout.lbr_depth = field(core_.storage.read(kArchLbrDepth).value_or(0), 6, 0);
  return layout;
}

AssistResult Perfmon::store_arch_record(const RecordContents& contents) {
  const std::uint64_t offset = write_offset(state.pebs_index);
  const std::size_t size = contents.layout.size_bytes();
  const std::uint64_t next = offset + size;
  if (has_bit(state.pebs_index, kIndexFull) ||
      next > std::min(bit(12 + field(state.pebs_base, 3, 0)), bits(26, 4))) {
    state.pebs_index |= bit(kIndexFull);
    return {.outcome = AssistResult::Outcome::full};
  }
  const std::uint64_t address = (state.pebs_base & bits(63, 12)) + offset;
  if (!records_->write_record(address, contents)) {
    return {.outcome = AssistResult::Outcome::fault, .address = address};
  }
  state.pebs_index += size;
  const std::optional<std::uint64_t> threshold = threshold_offset(state.pebs_index);
  AssistResult result{.outcome = AssistResult::Outcome::written,
                      .address = address,
                      .records_buffered = next / size,
                      .was_at_threshold = threshold && offset >= *threshold,
                      .is_at_threshold = threshold && next >= *threshold};
  for (const unsigned index : SetBits(contents.served)) {
    result.reset_values[index] = reload_value(state.configs[index]);
  }
  return result;
}

std::optional<std::uint64_t> Perfmon::arch_records_until_threshold(unsigned index) const {
  const std::optional<std::uint64_t> threshold = threshold_offset(state.pebs_index);
  if (!threshold) {
    return std::nullopt;
  }
  return arch_layout(bit(index)).records_between(write_offset(state.pebs_index), *threshold);
}

}  // namespace pmusim::model::intel
