#include "harness/machine/events/rings.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "harness/machine/events/inspection.h"
#include "harness/machine/machine.h"

namespace pmusim {

void Rings::attach(EventIndex event, unsigned cpu, const pmusim_mapping& mapping) {
  RingBuffer& ring = machine_.events[event].ring;
  ring.mapped_by.push_back(machine_.placement.process_on(cpu));
  const auto list = reinterpret_cast<Address>(mapping.pages);
  const auto user_page = machine_.driver.load<Address>(list);
  if (std::exchange(ring.user_page, user_page) == user_page) {
    return;
  }
  std::vector<Address> pages(mapping.page_count - 1);
  machine_.driver.read(list + sizeof(Address), pages.data(), pages.size() * sizeof(Address));
  ring.pages = std::make_shared<const std::vector<Address>>(std::move(pages));
  machine_.watches.forget(event, WatchedStore::Field::head);
  ring.size_bytes = (mapping.page_count - 1) * kPageBytes;
  ring.decoded = 0;
  ring.mapped_at = machine_.now();
  machine_.watches.add(ring.user_page + offsetof(perf_event_mmap_page, data_head), event,
                       WatchedStore::Field::head);
  // As perf_event_open(2) has it. Without a watermark, a reader is woken when the ring is half
  // full.
  const perf_event_attr& attr = machine_.attr(event);
  const std::uint64_t asked = attr.watermark != 0 ? attr.wakeup_watermark : 0;
  machine_.emit(cpu, record::Mapped{
                         event, asked != 0 ? std::min(asked, ring.size_bytes) : ring.size_bytes / 2,
                         attr.watermark != 0 ? 0 : attr.wakeup_events});
}

void Rings::detach(EventIndex event) {
  RingBuffer& ring = machine_.events[event].ring;
  ring.samples_drained = ring.samples_written;
  ring.user_page = 0;
  ring.mapped_by.clear();
  ring.kept_at_fork.clear();
  for (const EventIndex writer : std::exchange(ring.other_writers, {})) {
    machine_.events[writer].output.reset();
  }
  machine_.watches.forget(event, WatchedStore::Field::head);
}

// Records go through the ring of their family's root, and only one of a family is on a CPU.
EventIndex Rings::writer_on(unsigned cpu, EventIndex root) const {
  for (const EventIndex child : machine_.events[root].children) {
    const TaskIndex task = *machine_.events[child].task;
    if (machine_.placement.last_cpu(task) == cpu &&
        (task == machine_.placement.task_on(cpu) ||
         task == machine_.placement.previous_task_on(cpu)) &&
        machine_.status_of(child).cpu == static_cast<int>(cpu)) {
      return child;
    }
  }
  return root;
}

EventIndex Rings::source_of(EventIndex owner, std::span<const std::uint64_t> words) const {
  for (const EventIndex other : machine_.events[owner].ring.other_writers) {
    if (id_of_record(words, machine_.attr(other)) == machine_.events[other].id) {
      return other;
    }
  }
  return owner;
}

std::uint64_t Rings::word_at(const RingBuffer& ring, std::uint64_t position) const {
  const std::uint64_t offset = position % ring.size_bytes;
  return machine_.driver.load<std::uint64_t>((*ring.pages)[offset / kPageBytes] +
                                             offset % kPageBytes);
}

// Moves `position` past the record. False if there is none before the head.
bool Rings::read_record(const RingBuffer& ring, std::uint64_t& position, std::uint64_t head,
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
  const RingBuffer& ring = machine_.events[event].ring;
  for (std::uint64_t position = ring.decoded; read_record(ring, position, head, words);) {
    show(words);
  }
}

void Rings::note_head(EventIndex event, unsigned cpu, std::uint64_t head) {
  RingBuffer& ring = machine_.events[event].ring;
  while (read_record(ring, ring.decoded, head, words_)) {
    const EventIndex source = source_of(event, words_);
    inspect_record(machine_, source, cpu, words_);
    Words words(words_);
    const auto header = std::bit_cast<perf_event_header>(words.next());
    if (header.type == PERF_RECORD_SAMPLE) {
      ++machine_.events[source].ring.samples_written;
      const EventIndex writer = writer_on(cpu, source);
      record::Sampled sample = decode_sample(words, machine_.attr(writer), writer,
                                             machine_.events.group_of(writer), values_);
      sample.branches = branches_of_sample(machine_, source, words_);
      machine_.emit(cpu, sample);
    } else if (header.type == PERF_RECORD_LOST_SAMPLES) {
      note_loss(source, cpu, words.next());
    } else if (const auto told = decode_side_band(words, header.type, source)) {
      machine_.emit(cpu, *told);
    }
  }
  if (!machine_.event(event).manual_drain) {
    drain(event);
  }
}

void Rings::note_plain_sample(EventIndex event, unsigned cpu, std::uint64_t ip) {
  ++machine_.events[event].ring.samples_written;
  machine_.emit(cpu, record::Sampled{.event = event, .ip = ip, .cpu = cpu});
  if (!machine_.event(event).manual_drain) {
    drain(event);
  }
}

void Rings::note_loss(EventIndex event, unsigned cpu, std::uint64_t samples) {
  machine_.events[event].ring.lost += samples;
  machine_.emit(cpu, record::LossReported{writer_on(cpu, event), samples});
}

void Rings::drain(EventIndex event) {
  RingBuffer& ring = machine_.events[event].ring;
  ring.samples_drained = ring.samples_written;
  machine_.driver.write(ring.user_page + offsetof(perf_event_mmap_page, data_tail), &ring.decoded,
                        sizeof(ring.decoded));
}

}  // namespace pmusim
