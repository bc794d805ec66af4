#include "harness/machine/events/sample_format.h"

namespace pmusim {

void decode_read(Words& words, std::uint64_t read_format, record::Event event,
                 std::span<const record::Event> group, ReadResult& result) {
  const bool is_group = (read_format & PERF_FORMAT_GROUP) != 0;
  const std::uint64_t first = words.next();
  result.time_enabled = words.next_if(read_format & PERF_FORMAT_TOTAL_TIME_ENABLED);
  result.time_running = words.next_if(read_format & PERF_FORMAT_TOTAL_TIME_RUNNING);
  result.values.clear();
  if (!is_group) {
    result.values.push_back({event, first});
    return;
  }
  // While a member is being opened or closed, the positions cannot be trusted.
  if (first != group.size()) {
    return;
  }
  for (const record::Event member : group) {
    result.values.push_back({member, words.next()});
    words.next_if(read_format & PERF_FORMAT_ID);
    words.next_if(read_format & PERF_FORMAT_LOST);
  }
}

record::Sampled decode_sample(Words words, const perf_event_attr& attr, record::Event event,
                              std::span<const record::Event> group, ReadResult& values) {
  const std::uint64_t type = attr.sample_type;
  record::Sampled sample{.event = event};
  words.next_if(type & PERF_SAMPLE_IDENTIFIER);
  sample.ip = words.next_if(type & PERF_SAMPLE_IP);
  sample.pid = words.next_if(type & PERF_SAMPLE_TID);
  for (const std::uint64_t skipped :
       {PERF_SAMPLE_TIME, PERF_SAMPLE_ADDR, PERF_SAMPLE_ID, PERF_SAMPLE_STREAM_ID}) {
    words.next_if(type & skipped);
  }
  sample.cpu = words.next_if(type & PERF_SAMPLE_CPU);
  sample.period = words.next_if(type & PERF_SAMPLE_PERIOD);
  if ((type & PERF_SAMPLE_READ) != 0) {
    decode_read(words, attr.read_format, event, group, values);
    sample.values = values.values;
  }
  return sample;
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
