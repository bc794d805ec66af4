#include "harness/machine/events/rings.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "harness/machine/events/inspection.h"
#include "harness/machine/events/side_band_format.h"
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
  const auto page = machine_.driver.load<perf_event_mmap_page>(user_page);
  // A call that was under way as the last mapping went may have kept the ring, and its records.
  if (!ring.pages || *ring.pages != pages || page.data_head < ring.decoded) {
    ring.pages = std::make_shared<const std::vector<Address>>(std::move(pages));
    ring.decoded = 0;
    ring.untold_losses = 0;
    ring.mapped_at = machine_.now();
  }
  machine_.watches.forget(event, WatchedStore::Field::head);
  ring.size_bytes = (mapping.page_count - 1) * kPageBytes;
  if (machine_.setup.scenario.uses_kernel()) {
    inspect_user_page(machine_, event, cpu, page);
  }
  machine_.watches.add(user_page + offsetof(perf_event_mmap_page, data_head), event,
                       WatchedStore::Field::head);
  // As perf_event_open(2) has it. Without a watermark, a reader is woken when the ring is half
  // full.
  const perf_event_attr& attr = machine_.attr(event);
  const std::uint64_t asked = attr.watermark != 0 ? attr.wakeup_watermark : 0;
  // A trace wakes its reader by rules of its own.
  if (!machine_.facts(event).is_trace()) {
    machine_.emit(
        cpu,
        record::Mapped{event, asked != 0 ? std::min(asked, ring.size_bytes) : ring.size_bytes / 2,
                       attr.watermark != 0 ? 0 : attr.wakeup_events, page.data_head});
  }
  // Records from within the call are read now, before another of the family can take the CPU.
  note_head(event, cpu, page.data_head);
}

void Rings::attach_aux(EventIndex event, const pmusim_mapping& mapping) {
  std::vector<Address> pages(mapping.page_count);
  machine_.driver.read(reinterpret_cast<Address>(mapping.pages), pages.data(),
                       pages.size() * sizeof(Address));
  machine_.events[event].ring.aux.pages =
      std::make_shared<const std::vector<Address>>(std::move(pages));
}

void Rings::detach(EventIndex event) {
  RingBuffer& ring = machine_.events[event].ring;
  ring.samples_drained = ring.samples_written;
  ring.user_page = 0;
  ring.aux = {};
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

void Rings::note_sample(EventIndex source, unsigned cpu, const SampleParts& parts) {
  ++machine_.events[source].ring.samples_written;
  const EventIndex writer = writer_on(cpu, source);
  const Words fields{std::span(words_).subspan(1)};
  if (machine_.facts(source).is_trace()) {
    if (const auto branch = decode_traced_branch(fields, machine_.attr(writer), writer)) {
      machine_.emit(cpu, *branch);
    }
    return;
  }
  record::Sampled sample = decode_sample(fields, machine_.attr(writer), writer,
                                         machine_.events.group_of(writer), values_);
  sample.branches = parts.branches;
  sample.nanoseconds = machine_.setup.nanoseconds(machine_.now());
  sample.may_repeat_branches = !sample.branches.empty() &&
                               machine_.placement.most_branches() >= model::BranchStream::kNumbers;
  sample.is_of_guest = is_of_guest(std::bit_cast<perf_event_header>(words_.front()).misc);
  machine_.emit(cpu, sample);
}

// It holds BTS's own records: from, to, and flags.
void Rings::read_aux(EventIndex event, unsigned cpu, std::uint64_t offset, std::uint64_t bytes) {
  constexpr std::uint64_t kRecordBytes = 24;
  AuxArea& aux = machine_.events[event].ring.aux;
  const std::uint64_t size = aux.pages ? aux.pages->size() * kPageBytes : 0;
  if (offset < aux.head || offset + bytes - aux.tail > size || bytes > size ||
      bytes % kRecordBytes != 0) {
    machine_.emit(cpu,
                  record::Malformed{event, "an AUX record",
                                    "tells of no whole branches that are new and fit the area"});
    return;
  }
  if (!aux.has_started && machine_.events[event].ring.lost == 0) {
    machine_.emit(cpu,
                  record::Malformed{event, "an AUX record",
                                    "comes before an ITRACE_START has said whose trace it is"});
  }
  const auto word = [&](std::uint64_t position) {
    return machine_.driver.load<std::uint64_t>((*aux.pages)[position % size / kPageBytes] +
                                               position % kPageBytes);
  };
  for (std::uint64_t at = offset; at < offset + bytes; at += kRecordBytes) {
    machine_.emit(cpu, record::BranchTraced{event, word(at), word(at + sizeof(std::uint64_t))});
  }
  machine_.events[event].ring.samples_written += bytes / kRecordBytes;
  aux.head = offset + bytes;
}

void Rings::note_head(EventIndex event, unsigned cpu, std::uint64_t head) {
  RingBuffer& ring = machine_.events[event].ring;
  const std::uint64_t before = ring.decoded;
  while (read_record(ring, ring.decoded, head, words_)) {
    const EventIndex source = source_of(event, words_);
    const SampleParts parts = inspect_record(machine_, source, cpu, words_);
    Words words(words_);
    const auto header = std::bit_cast<perf_event_header>(words.next());
    if (header.type == PERF_RECORD_SAMPLE) {
      note_sample(source, cpu, parts);
    } else if (header.type == PERF_RECORD_LOST) {
      words.next();
      ring.untold_losses -= static_cast<std::int64_t>(words.next());
      ring.writes_since_loss = 0;
    } else if (header.type == PERF_RECORD_ITRACE_START) {
      machine_.events[source].ring.aux.has_started = true;
    } else if (header.type == PERF_RECORD_AUX) {
      const std::uint64_t offset = words.next();
      read_aux(source, cpu, offset, words.next());
    } else if (header.type == PERF_RECORD_LOST_SAMPLES) {
      note_loss(source, cpu, words.next());
    } else if (const auto told = decode_side_band(words_, source, text_)) {
      machine_.emit(cpu, *told);
      if (header.type == PERF_RECORD_READ) {
        words.next();
        decode_read(words, machine_.attr(source).read_format, source, {}, values_);
        ring.count_of_last_child =
            values_.values.empty() ? std::nullopt : std::optional(values_.values.front().value);
      }
    }
  }
  if (ring.decoded != before) {
    check_that_loss_is_told(event, cpu);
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

void Rings::note_full_ring(EventIndex event, unsigned cpu, std::uint64_t records) {
  RingBuffer& ring = machine_.events[machine_.events.ring_owner(event)].ring;
  ring.untold_losses += static_cast<std::int64_t>(records);
  ring.writes_since_loss = 0;
  machine_.events[event].ring.without_room += records;
  note_loss(event, cpu, records);
}

// The next record that fits comes after a LOST record. But those that were begun before the loss,
// and then interrupted by it, do not.
void Rings::check_that_loss_is_told(EventIndex event, unsigned cpu) {
  constexpr unsigned kMostInterrupted = 3;
  RingBuffer& ring = machine_.events[event].ring;
  if (ring.untold_losses != 0 && ++ring.writes_since_loss > kMostInterrupted && !ring.is_shared &&
      machine_.events[event].is_open() && machine_.setup.scenario.uses_kernel()) {
    machine_.emit(cpu, record::Malformed{event, "the ring",
                                         "has LOST records that do not add up to its losses"});
  }
}

void Rings::drain(EventIndex event) {
  RingBuffer& ring = machine_.events[event].ring;
  ring.samples_drained = ring.samples_written;
  machine_.driver.write(ring.user_page + offsetof(perf_event_mmap_page, data_tail), &ring.decoded,
                        sizeof(ring.decoded));
  if (ring.aux.pages) {
    ring.aux.tail = ring.aux.head;
    machine_.driver.write(ring.user_page + offsetof(perf_event_mmap_page, aux_tail), &ring.aux.tail,
                          sizeof(ring.aux.tail));
  }
}

}  // namespace pmusim
