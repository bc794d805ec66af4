#include "harness/machine/events/rings.h"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "harness/machine/events/facts.h"

namespace pmusim {

Rings::Rings(const Rig& rig, const Demand& demand)
    : state(rig.setup.facts.size()), rig_(rig), demand_(demand) {}

std::uint64_t Rings::data_pages(EventIndex event) const {
  return ring_data_pages(rig_.event(event));
}

Address Rings::attach(EventIndex event, TaskIndex task, const pmusim_mapping& mapping) {
  Ring& ring = state[event];
  ring.mapped_by.push_back(task);
  if (ring.user_page != 0) {
    return 0;
  }
  const auto pages = reinterpret_cast<Address>(mapping.pages);
  ring.user_page = rig_.driver.load<Address>(pages);
  ring.page_list = pages + sizeof(Address);
  ring.size_bytes = (mapping.page_count - 1) * kPageBytes;
  ring.decoded = 0;
  return ring.user_page + offsetof(perf_event_mmap_page, data_head);
}

void Rings::detach(EventIndex event) {
  state[event].samples_drained = state[event].samples_written;
  state[event].user_page = 0;
  state[event].mapped_by.clear();
}

std::uint64_t Rings::word_at(const Ring& ring, std::uint64_t position) const {
  const std::uint64_t offset = position % ring.size_bytes;
  const auto page =
      rig_.driver.load<Address>(ring.page_list + offset / kPageBytes * sizeof(Address));
  return rig_.driver.load<std::uint64_t>(page + offset % kPageBytes);
}

// Moves `position` past the record. False if there is none before the head.
bool Rings::read_record(const Ring& ring, std::uint64_t& position, std::uint64_t head,
                        std::vector<std::uint64_t>& words) const {
  constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
  if (position >= head || head - position > ring.size_bytes) {
    return false;
  }
  words.assign(1, word_at(ring, position));
  const std::size_t size =
      std::max<std::size_t>(std::bit_cast<perf_event_header>(words.front()).size, kWordBytes);
  for (std::size_t offset = kWordBytes; offset < size; offset += kWordBytes) {
    words.push_back(word_at(ring, position + offset));
  }
  position += size;
  return true;
}

void Rings::peek_records(EventIndex event, std::uint64_t head,
                         const std::function<void(std::span<const std::uint64_t>)>& show) const {
  std::vector<std::uint64_t> words;
  for (std::uint64_t position = state[event].decoded;
       read_record(state[event], position, head, words);) {
    show(words);
  }
}

void Rings::note_head(EventIndex event, unsigned cpu, std::uint64_t head) {
  Ring& ring = state[event];
  while (read_record(ring, ring.decoded, head, words_)) {
    Words words(words_);
    const auto header = std::bit_cast<perf_event_header>(words.next());
    if (header.type == PERF_RECORD_SAMPLE) {
      ++ring.samples_written;
      rig_.emit(cpu, decode_sample(words, rig_.event(event).attributes.attr, event,
                                   demand_.group_of(event), values_));
    } else if (header.type == PERF_RECORD_LOST_SAMPLES) {
      note_loss(event, cpu, words.next());
    }
  }
  if (!rig_.event(event).manual_drain) {
    drain(event);
  }
}

void Rings::note_plain_sample(EventIndex event, unsigned cpu, std::uint64_t ip) {
  ++state[event].samples_written;
  rig_.emit(cpu, record::Sampled{.event = event, .ip = ip, .cpu = cpu});
  if (!rig_.event(event).manual_drain) {
    drain(event);
  }
}

void Rings::note_loss(EventIndex event, unsigned cpu, std::uint64_t samples) {
  state[event].lost += samples;
  rig_.emit(cpu, record::LossReported{event, samples});
}

void Rings::drain(EventIndex event) {
  Ring& ring = state[event];
  ring.samples_drained = ring.samples_written;
  rig_.driver.write(ring.user_page + offsetof(perf_event_mmap_page, data_tail), &ring.decoded,
                    sizeof(ring.decoded));
}

}  // namespace pmusim
