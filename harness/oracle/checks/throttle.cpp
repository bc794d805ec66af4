#include "harness/oracle/checks/throttle.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/oracle/checks/periods.h"

namespace pmusim::checks {

void Throttle::Tally::note_presence(unsigned on_cpu) {
  if (cpu.value_or(on_cpu) != on_cpu) {
    has_moved = true;
    sampled_since_move.reset();
  }
}

void Throttle::on(Witness& /*witness*/, const record::Opened& opened) {
  events_[opened.event] = {};
}

void Throttle::on(Witness& witness, const record::LimitChanged& limit) {
  lowest_limit_ = lowest_limit_ != 0 ? std::min(lowest_limit_, limit.per_tick) : limit.per_tick;
  limit_ = std::max(limit.per_tick, limit.still_allowed);
  for (Cpu& cpu : cpus_) {
    cpu.restart = witness.now.record;
  }
}

void Throttle::on(Witness& witness, const record::Entered& entered) {
  if (entered.entry == record::Entry::nmi) {
    cpus_[witness.now.stamp.cpu].nmi = witness.now.record;
    return;
  }
  if (entered.entry == record::Entry::tick) {
    cpus_[witness.now.stamp.cpu].tick = witness.now.record;
  }
  ++cpus_[witness.now.stamp.cpu].depth;
}

void Throttle::on(Witness& witness, const record::Left& left) {
  if (left.entry != record::Entry::nmi) {
    Cpu& cpu = cpus_[witness.now.stamp.cpu];
    --cpu.depth;
    cpu.restart = witness.now.record;
  }
}

void Throttle::note_served(const Witness& witness, record::Event event) {
  Tally& tally = events_[event];
  if (!witness.facts[event].is_hardware() ||
      cpus_[witness.now.stamp.cpu].nmi > tally.last_overflow) {
    tally.before_nmi = tally.overflows;
  }
}

void Throttle::note_overflow(const Witness& witness, record::Event event) {
  Tally& tally = events_[event];
  note_served(witness, event);
  tally.last_overflow = witness.now.record;
  ++tally.overflows;
  tally.note_presence(witness.now.stamp.cpu);
  tally.cpu = witness.now.stamp.cpu;
  last_overflow_ = witness.now.record;
}

// Without a ring, nothing later tells of an overflow whose record collided with another's.
void Throttle::on(Witness& witness, const record::Happened& happened) {
  if (happened.what == model::Observation::Kind::pebs_threshold) {
    cpus_[witness.now.stamp.cpu].threshold = witness.now.record;
  }
  if (happened.what == model::Observation::Kind::overflow && happened.value != 0 &&
      happened.event) {
    note_overflow(witness, *happened.event);
    events_[*happened.event].awaits_record = true;
  }
}

void Throttle::note_record(const Witness& witness, record::Event event) {
  if (std::exchange(events_[event].awaits_record, false)) {
    last_overflow_ = witness.now.record;
  } else {
    note_overflow(witness, event);
  }
}

void Throttle::on(Witness& witness, const record::PeriodEnded& ended) {
  note_record(witness, ended.event);
  events_[ended.event].was_filtered = ended.is_filtered;
}

// A collided record is lost for each event that was armed, and the kernel counts that too.
void Throttle::on(Witness& witness, const record::LossReported& loss) {
  if (witness.facts[loss.event].precise_level > 0) {
    note_record(witness, loss.event);
  }
}

void Throttle::on(Witness& witness, const record::MayHaveOverflowed& counted) {
  note_overflow(witness, counted.event);
}

void Throttle::on(Witness& witness, const record::Sampled& sample) {
  last_overflow_ = witness.now.record;
  // Two samples with a whole tick of their CPU between them leave nothing of an earlier count. A
  // PEBS record may be written out without being counted.
  const Cpu& cpu = cpus_[witness.now.stamp.cpu];
  if (Tally& tally = events_[sample.event]; tally.cpu == witness.now.stamp.cpu && cpu.depth == 0 &&
                                            witness.facts[sample.event].precise_level == 0) {
    tally.has_moved &= tally.sampled_since_move.value_or(cpu.tick) >= cpu.tick;
    tally.sampled_since_move = witness.now.record;
  }
  note_interrupt(witness, sample.event);
}

// A sample that a filter discards has cost an NMI too. The first parts of a period that is too long
// for the sampler are no samples.
void Throttle::on(Witness& witness, const record::Armed& armed) {
  Tally& tally = events_[armed.event];
  tally.has_parts |= armed.distance + kIbsFloor >= witness.facts[armed.event].ibs_ceiling;
  if (armed.in_nmi && tally.was_filtered && !tally.has_parts) {
    note_interrupt(witness, armed.event);
  }
}

void Throttle::note_interrupt(Witness& witness, record::Event event) {
  const Cpu& cpu = cpus_[witness.now.stamp.cpu];
  Tally& tally = events_[event];
  if (cpu.depth > 0 || cpu.nmi <= tally.last_nmi || !witness.samples.are_followed(event)) {
    return;
  }
  // Records that are drained in another event's NMI have cost none.
  if (witness.facts[event].precise_level > 0 && cpu.threshold <= tally.last_nmi) {
    return;
  }
  tally.nmis = cpu.restart > tally.last_nmi ? 1 : tally.nmis + 1;
  tally.last_nmi = cpu.nmi;
  // Kernels differ on whether it is the sample at the limit that throttles, or the next.
  if (limit_ != 0 && tally.nmis > limit_ + 1) {
    witness.report(
        {Check::throttle, event,
         fmt::format("{} is not throttled after {} interrupts in one tick, where the limit is {}",
                     witness.name(event), tally.nmis, limit_)});
  }
}

void Throttle::on(Witness& witness, const record::Throttled& throttled) {
  std::uint64_t most = 0;
  for (const record::Event member : throttled.group) {
    // An overflow can be served a tick late. CPUs number their ticks alike, so after a move the
    // kernel may go on counting from any earlier tick.
    const Tally& tally = events_[member];
    most = std::max(most, tally.overflows - (tally.has_moved ? 0 : tally.at_tick_before));
  }
  if (most + 1 < lowest_limit_) {
    witness.report(
        {Check::throttle, throttled.event,
         fmt::format("{} is throttled after {} overflows in its group, where the limit is {}",
                     witness.name(throttled.event), most, lowest_limit_)});
  }
}

void Throttle::on(Witness& witness, const record::Ticked& ticked) {
  Tally& tally = events_[ticked.event];
  note_served(witness, ticked.event);
  // It may come back to a CPU that has had no tick meanwhile.
  tally.note_presence(witness.now.stamp.cpu);
  // A held PMI can be later still.
  tally.at_tick_before =
      std::min(std::exchange(tally.at_last_tick, tally.overflows), tally.before_nmi);
  // An overflow within the tick may have throttled it again.
  const Cpu& cpu = cpus_[witness.now.stamp.cpu];
  if (ticked.is_throttled && last_overflow_ < cpu.tick && cpu.nmi < cpu.tick) {
    witness.report({Check::throttle, ticked.event,
                    fmt::format("{} is still throttled after a tick", witness.name(ticked.event))});
  }
}

}  // namespace pmusim::checks
