#include "model/intel/debug_store.h"

#include "model/intel/pebs_buffer.h"

namespace pmusim::model::intel {
namespace {

constexpr std::uint64_t kIndexOffset = 0x28;

std::uint64_t reset_value_offset(unsigned format, unsigned index) {
  if (index < kFirstFixed) {
    return 0x40 + 8 * index;
  }
  return (format >= 5 ? 0x140 : 0x80) + 8 * (index - kFirstFixed);
}

AssistResult fault_at(std::uint64_t address) {
  return {.outcome = AssistResult::Outcome::fault, .address = address};
}

}  // namespace

DebugStore::DebugStore(const sc_core::sc_module_name& name, const Timebase& timebase)
    : sc_module(name), timebase_(timebase) {}

AssistResult DebugStore::store(std::uint64_t ds_area, const RecordContents& contents,
                               Choices::BufferBound bound) {
  const sc_core::sc_time delay = timebase_.delay_to(contents.bank->now());
  const auto buffer = memory.read<BufferFields>(ds_area + kBufferFieldsOffset, delay);
  if (!buffer) {
    return fault_at(ds_area + kBufferFieldsOffset);
  }
  const std::size_t size = contents.layout.size_bytes();
  const std::size_t must_fit = bound == Choices::BufferBound::record_end ? size : 1;
  if (buffer->index < buffer->base || Wide{buffer->index} + must_fit > buffer->maximum) {
    return {.outcome = AssistResult::Outcome::full};
  }
  const std::uint64_t next = buffer->index + size;
  AssistResult result{.outcome = AssistResult::Outcome::written,
                      .address = buffer->index,
                      .records_buffered = (next - buffer->base) / size,
                      .was_at_threshold = buffer->index >= buffer->threshold,
                      .is_at_threshold = next >= buffer->threshold};
  for (const unsigned index : SetBits(contents.served)) {
    const std::uint64_t address = ds_area + reset_value_offset(contents.layout.format, index);
    const auto value = memory.read<std::uint64_t>(address, delay);
    if (!value) {
      return fault_at(address);
    }
    result.reset_values[index] = *value;
  }
  if (!write_record(buffer->index, contents)) {
    return fault_at(buffer->index);
  }
  if (!memory.write(ds_area + kIndexOffset, next, delay)) {
    return fault_at(ds_area + kIndexOffset);
  }
  return result;
}

bool DebugStore::write_record(std::uint64_t address, const RecordContents& contents) {
  format_record(contents, record_);
  return memory.transport(tlm::TLM_WRITE_COMMAND, address, record_.data(), 8 * record_.size(),
                          timebase_.delay_to(contents.bank->now()));
}

std::optional<std::uint64_t> DebugStore::records_until_threshold(std::uint64_t ds_area,
                                                                 const RecordLayout& layout) {
  const auto buffer = memory.peek<BufferFields>(ds_area + kBufferFieldsOffset);
  if (!buffer) {
    return std::nullopt;
  }
  return layout.records_between(buffer->index, buffer->threshold);
}

}  // namespace pmusim::model::intel
