#include "harness/machine/events/sample_format.h"

#include <bit>

namespace pmusim {

void decode_read(Words& words, std::uint64_t read_format, record::Event event,
                 std::span<const record::Event> group, ReadResult& result) {
  const bool is_group = (read_format & PERF_FORMAT_GROUP) != 0;
  const std::uint64_t first = words.next();
  result.time_enabled = words.next_if(read_format & PERF_FORMAT_TOTAL_TIME_ENABLED);
  result.time_running = words.next_if(read_format & PERF_FORMAT_TOTAL_TIME_RUNNING);
  result.values.clear();
  result.losses.clear();
  const auto add = [&](record::Event member, std::uint64_t value) {
    result.values.push_back({member, value});
    words.next_if(read_format & PERF_FORMAT_ID);
    if (const std::optional<std::uint64_t> lost = words.next_if(read_format & PERF_FORMAT_LOST)) {
      result.losses.push_back({member, *lost});
    }
  };
  if (!is_group) {
    return add(event, first);
  }
  // While a member is being opened or closed, the positions cannot be trusted.
  if (first != group.size()) {
    return;
  }
  for (const record::Event member : group) {
    add(member, words.next());
  }
}

record::Sampled decode_sample(Words words, const perf_event_attr& attr, record::Event event,
                              std::span<const record::Event> group, ReadResult& values) {
  const std::uint64_t type = attr.sample_type;
  record::Sampled sample{.event = event};
  words.next_if(type & PERF_SAMPLE_IDENTIFIER);
  sample.ip = words.next_if(type & PERF_SAMPLE_IP);
  if (const std::optional<std::uint64_t> ids = words.next_if(type & PERF_SAMPLE_TID)) {
    sample.pid = *ids >> 32;
  }
  sample.time = words.next_if(type & PERF_SAMPLE_TIME);
  for (const std::uint64_t skipped : {PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID}) {
    words.next_if(type & skipped);
  }
  sample.cpu = words.next_if(type & PERF_SAMPLE_CPU);
  sample.period = words.next_if(type & PERF_SAMPLE_PERIOD);
  if ((type & PERF_SAMPLE_READ) != 0) {
    decode_read(words, attr.read_format, event, group, values);
    sample.values = values.values;
    sample.time_enabled = values.time_enabled;
    sample.time_running = values.time_running;
  }
  return sample;
}

std::optional<record::BranchTraced> decode_traced_branch(Words words, const perf_event_attr& attr,
                                                         record::Event event) {
  words.next_if(attr.sample_type & PERF_SAMPLE_IDENTIFIER);
  const std::optional<std::uint64_t> from = words.next_if(attr.sample_type & PERF_SAMPLE_IP);
  words.next_if(attr.sample_type & PERF_SAMPLE_TID);
  words.next_if(attr.sample_type & PERF_SAMPLE_TIME);
  const std::optional<std::uint64_t> to = words.next_if(attr.sample_type & PERF_SAMPLE_ADDR);
  return from ? std::optional(record::BranchTraced{event, *from, to.value_or(0)}) : std::nullopt;
}

std::optional<std::uint64_t> id_of_record(std::span<const std::uint64_t> words,
                                          const perf_event_attr& attr) {
  const std::uint64_t type = attr.sample_type;
  if (std::bit_cast<perf_event_header>(words.front()).type == PERF_RECORD_SAMPLE) {
    return sample_ids(Words(words.subspan(1)), attr).own;
  }
  const std::size_t after = (type & PERF_SAMPLE_IDENTIFIER) != 0
                                ? 0
                                : std::popcount(type & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
  return after < words.size() ? std::optional(words[words.size() - 1 - after]) : std::nullopt;
}

bool can_tell_apart(const perf_event_attr& one, const perf_event_attr& other) {
  return one.sample_id_all != 0 && other.sample_id_all != 0 &&
         ((one.sample_type & other.sample_type & PERF_SAMPLE_IDENTIFIER) != 0 ||
          (one.sample_type == other.sample_type && (one.sample_type & PERF_SAMPLE_ID) != 0));
}

SampleIds sample_ids(Words words, const perf_event_attr& attr) {
  SampleIds ids;
  for (const std::uint64_t field :
       {PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP, PERF_SAMPLE_TID, PERF_SAMPLE_TIME, PERF_SAMPLE_ADDR,
        PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU, PERF_SAMPLE_PERIOD}) {
    const std::optional<std::uint64_t> word = words.next_if(attr.sample_type & field);
    ids.own = word && (field == PERF_SAMPLE_IDENTIFIER || field == PERF_SAMPLE_ID) ? word : ids.own;
  }
  const std::uint64_t format = attr.read_format;
  if ((attr.sample_type & PERF_SAMPLE_READ) == 0 || (format & PERF_FORMAT_ID) == 0) {
    return ids;
  }
  const std::uint64_t first = words.next();
  words.next_if(format & PERF_FORMAT_TOTAL_TIME_ENABLED);
  words.next_if(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
  const std::uint64_t is_group = format & PERF_FORMAT_GROUP;
  while (ids.read.size() < (is_group != 0 ? first : 1) && !words.is_spent()) {
    words.next_if(is_group);
    ids.read.push_back(words.next());
    words.next_if(format & PERF_FORMAT_LOST);
  }
  return ids;
}

}  // namespace pmusim
