#pragma once

#include <linux/perf_event.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "harness/records/records.h"

// The layouts of include/uapi/linux/perf_event.h, as a user program decodes them.
namespace pmusim {

// Hands out 64-bit words in order, and zeros after the last.
class Words {
 public:
  explicit Words(std::span<const std::uint64_t> words) : words_(words) {}

  std::uint64_t next() { return position_ < words_.size() ? words_[position_++] : 0; }
  std::optional<std::uint64_t> next_if(std::uint64_t is_present) {
    return is_present != 0 ? std::optional(next()) : std::nullopt;
  }
  bool is_spent() const { return position_ == words_.size(); }

 private:
  std::span<const std::uint64_t> words_;
  std::size_t position_ = 0;
};

struct ReadResult {
  std::optional<std::uint64_t> time_enabled;
  std::optional<std::uint64_t> time_running;
  std::vector<record::GroupValue> values;
  std::vector<record::GroupValue> losses;  // of PERF_FORMAT_LOST
};

// `group` is the event's leader and members, in the order of opening.
void decode_read(Words& words, std::uint64_t read_format, record::Event event,
                 std::span<const record::Event> group, ReadResult& result);

// Decodes as far as the read values, which go into `values`.
record::Sampled decode_sample(Words words, const perf_event_attr& attr, record::Event event,
                              std::span<const record::Event> group, ReadResult& values);

// Whether the records of two events that share a ring say whose they are.
bool can_tell_apart(const perf_event_attr& one, const perf_event_attr& other);
// For such an event. `words` is a whole record.
std::optional<std::uint64_t> id_of_record(std::span<const std::uint64_t> words,
                                          const perf_event_attr& attr);

struct SampleIds {
  std::optional<std::uint64_t> own;
  std::vector<std::uint64_t> read;  // in the order of the read values
};

// The kernel's ids of events, as far as a sample holds them.
SampleIds sample_ids(Words words, const perf_event_attr& attr);

// Of a sample that BTS has made. Absent without `ip`; the target is 0 without `addr`.
std::optional<record::BranchTraced> decode_traced_branch(Words words, const perf_event_attr& attr,
                                                         record::Event event);

// By the `misc` of a record's header.
inline bool is_of_guest(std::uint16_t misc) {
  return (misc & PERF_RECORD_MISC_CPUMODE_MASK) >= PERF_RECORD_MISC_GUEST_KERNEL;
}

}  // namespace pmusim
