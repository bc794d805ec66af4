#include "harness/report/exports/perf_stream.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "harness/support/error.h"

namespace pmusim::exports {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
constexpr std::uint32_t kHeaderAttr = 64;
constexpr std::uint32_t kEventUpdate = 78;
constexpr std::uint64_t kUpdateName = 2;
constexpr std::size_t kLongestEventName = 1024;
constexpr std::size_t kLongestComm = 15;

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string padded_name(std::string_view name, std::size_t longest) {
  std::string bytes(name.substr(0, longest));
  bytes.resize((bytes.size() / kWordBytes + 1) * kWordBytes);
  return bytes;
}

// Of what sample_id_all puts at the end of every record but a sample.
std::size_t trailer_bytes(const perf_event_attr& attr) {
  constexpr std::uint64_t kFields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                    PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                    PERF_SAMPLE_IDENTIFIER;
  return attr.sample_id_all != 0 ? kWordBytes * std::popcount(attr.sample_type & kFields) : 0;
}

// An older perf cannot read a longer struct than its own, so it is no longer than it needs to be.
std::size_t needed_size(const EventAttributes& attributes) {
  constexpr std::size_t kSizeInLinux61 = 128;
  const std::size_t last = bytes_of(attributes).find_last_not_of('\0');
  return std::max(kSizeInLinux61, (last + kWordBytes) / kWordBytes * kWordBytes);
}

}  // namespace

PerfStream::PerfStream(std::vector<Source> sources)
    : sources_(std::move(sources)),
      has_trailers_(std::ranges::all_of(
          sources_,
          [](const Source& source) { return source.attributes.attr.sample_id_all != 0; })),
      bytes_("PERFILE2" + bytes_of(std::uint64_t{2 * kWordBytes})) {
  for (const Source& source : sources_) {
    describe(source);
  }
}

bool PerfStream::needs_identifier(const Source& source) const {
  return sources_.size() > 1 && (source.attributes.attr.sample_type & PERF_SAMPLE_IDENTIFIER) == 0;
}

EventAttributes PerfStream::written_attributes(const Source& source) const {
  EventAttributes attributes = source.attributes;
  attributes.attr.size = needed_size(attributes);
  attributes.attr.sample_type |= needs_identifier(source) ? PERF_SAMPLE_IDENTIFIER : 0;
  attributes.attr.sample_id_all = has_trailers_ ? 1 : 0;
  return attributes;
}

void PerfStream::add(std::uint32_t type, std::uint16_t misc, std::string_view body) {
  const std::size_t size = sizeof(perf_event_header) + body.size();
  if (size > std::numeric_limits<std::uint16_t>::max()) {
    throw InputError(
        "--perf-data: a record has no room for an id; add `identifier` to each event's `sample`");
  }
  bytes_ += bytes_of(perf_event_header{type, misc, static_cast<std::uint16_t>(size)});
  bytes_ += body;
}

void PerfStream::describe(const Source& source) {
  const EventAttributes attributes = written_attributes(source);
  std::string body = bytes_of(attributes).substr(0, attributes.attr.size);
  for (const std::uint64_t id : source.ids) {
    body += bytes_of(id);
  }
  add(kHeaderAttr, 0, body + bytes_of(source.added_id));
  add(kEventUpdate, 0,
      bytes_of(kUpdateName) + bytes_of(source.added_id) +
          padded_name(source.name, kLongestEventName));
}

void PerfStream::add_task(std::uint32_t pid, std::string_view name) {
  // An id of zero stands for the first event.
  const std::string trailer(trailer_bytes(written_attributes(sources_.front()).attr), '\0');
  add(PERF_RECORD_COMM, 0,
      bytes_of(pid) + bytes_of(pid) + padded_name(name, kLongestComm) + trailer);
}

void PerfStream::add_record(std::size_t source, std::span<const std::uint64_t> words) {
  const Source& own = sources_[source];
  const auto header = std::bit_cast<perf_event_header>(words.front());
  const std::string id = needs_identifier(own) ? bytes_of(own.added_id) : "";
  std::string body(reinterpret_cast<const char*>(words.data() + 1),
                   words.size_bytes() - kWordBytes);
  if (header.type == PERF_RECORD_SAMPLE) {
    body.insert(0, id);
  } else if (has_trailers_) {
    body += id;
  } else {
    body.resize(body.size() - std::min(body.size(), trailer_bytes(own.attributes.attr)));
  }
  add(header.type, header.misc, body);
}

}  // namespace pmusim::exports
