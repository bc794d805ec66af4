#include "harness/oracle/checks/sample_matcher.h"

#include <algorithm>
#include <utility>

#include "harness/oracle/checks/periods.h"
#include "model/core/profile.h"

namespace pmusim::checks {
namespace {

constexpr std::size_t kMostRecordsInBuffer = 2048;

void add_once(std::vector<record::Event>& events, record::Event event) {
  if (std::ranges::find(events, event) == events.end()) {
    events.push_back(event);
  }
}

void excuse(const Witness& witness, Cause& cause, Allowance why, MatchListener& listener) {
  if (!cause.is_excused && witness.allows(why)) {
    cause.is_excused = true;
    listener.excused(cause);
  }
}

}  // namespace

void SampleMatcher::on(const Witness& witness, const record::Opened& opened,
                       MatchListener& /*listener*/) {
  queues_[opened.event] = {.period = witness.facts[opened.event].period};
  forget_values(opened.event);
}

void SampleMatcher::on(const Witness& witness, const record::Closing& closing,
                       MatchListener& listener) {
  Queue& queue = queues_[closing.event];
  queue.is_closing = true;  // its task may yet be switched in
  for (Cause& cause : queue.causes) {
    if (closing.is_counting) {
      excuse(witness, cause, Allowance::unmapped_first, listener);
    }
  }
}

void SampleMatcher::on(const Witness& witness, const record::Armed& armed,
                       MatchListener& listener) {
  Queue& queue = queues_[armed.event];
  const record::EventFacts& facts = witness.facts[armed.event];
  // The driver of IBS writes the sample before it starts the sampler again.
  queue.is_being_served = armed.in_nmi && !facts.is_ibs();
  const std::uint64_t due = armed.total + armed.distance;
  queue.floor = std::ranges::count(kPeriodFloors, armed.distance) != 0 ? armed.distance : 0;
  queue.has_ended_in_floor &= armed.in_nmi;
  // A floor can put an overflow after its period's end, which blurs that period and the next.
  queue.may_be_late = armed.distance <= kHighestPeriodFloor;
  queue.is_at_ceiling =
      armed.distance >= (facts.is_ibs() ? facts.ibs_ceiling - kIbsFloor : kLongestArming - 1);
  // It puts the longest part of a period last, and what rounding has left over before that.
  const bool may_be_split = queue.period == 0 || queue.period > facts.ibs_ceiling;
  if (facts.is_ibs() && (queue.is_at_ceiling || (may_be_split && armed.distance <= kIbsFloor)) &&
      !queue.causes.empty()) {
    excuse(witness, queue.causes.back(), Allowance::period_ceiling, listener);
  }
  if (queue.due.value_or(due) != due || (!queue.due && !armed.in_nmi) || queue.may_be_late) {
    queue.period_began.reset();
  }
  if (!queue.due && queue.period_began) {
    queue.skid = armed.total - *queue.period_began;
  }
  queue.due = due;
}

// A handler that comes for another reason can find the period over before the floor is.
void SampleMatcher::on(const Witness& witness, const record::Reading& reading,
                       MatchListener& /*listener*/) {
  Queue& queue = queues_[reading.event];
  if (queue.due && model::kCounterMask + 1 - reading.value < queue.floor &&
      next_nmis_[witness.now.stamp.cpu].is_in_handler) {
    queue.has_ended_in_floor = true;
    queue.floor = 0;
  }
}

void SampleMatcher::on(const Witness& witness, const record::PeriodChanged& change,
                       MatchListener& /*listener*/) {
  // Within the call it may be either period.
  if (witness.facts[change.event].period != 0) {
    queues_[change.event].period = change.period.value_or(0);
  }
}

void SampleMatcher::on(const Witness& witness, const record::PeriodEnded& ended,
                       MatchListener& listener) {
  Queue& queue = queues_[ended.event];
  NextNmi& nmi = next_nmis_[witness.now.stamp.cpu];
  if (ended.is_record) {
    if (!just_recorded_.empty() &&
        (queues_[just_recorded_.front()].causes.empty() ||
         queues_[just_recorded_.front()].causes.back().moment.stamp.cycle !=
             witness.now.stamp.cycle)) {
      just_recorded_.clear();
    }
    add_once(just_recorded_, ended.event);
  } else {
    // The counter has one overflow bit, so an older overflow can no longer give a sample of its
    // own.
    // But a handler that has just re-armed the counter has yet to write the older one's sample.
    if (!queue.is_being_served) {
      for (Cause& cause : queue.causes) {
        cause.may_be_written = nmi.writers > 0 && cause.nmi_at >= nmi.writing_since;
      }
      std::erase_if(queue.causes,
                    [](const Cause& cause) { return cause.is_excused && !cause.may_be_written; });
    }
  }
  // A record that raises no PMI of its own still waits for an earlier record's.
  const bool awaits_pmi =
      !ended.is_record ||
      (nmi.will_drain && (nmi.is_raised || nmi.threshold_at == witness.now.stamp.cycle));
  if (awaits_pmi) {
    add_once(nmi.events, ended.event);
  }
  Cause& cause =
      queue.causes.emplace_back(Cause{.event = ended.event,
                                      .is_record = ended.is_record,
                                      .ip = ended.ip,
                                      .moment = witness.now,
                                      .pid = ended.pid,
                                      .previous_pid = ended.previous_pid,
                                      .truths = {ended.truths.begin(), ended.truths.end()},
                                      .awaits_pmi = awaits_pmi,
                                      .branches = {ended.branches.begin(), ended.branches.end()},
                                      .is_of_guest = ended.is_of_guest,
                                      .nanoseconds = ended.nanoseconds,
                                      .time_enabled = ended.time_enabled,
                                      .time_running = ended.time_running});
  cause.follows_pmi = nmi.is_raised;
  // A cycle with many occurrences can step past the wrap, so the period ends where it was due.
  const std::uint64_t end = queue.due.value_or(ended.total);
  if (queue.period_began && !ended.is_record) {
    cause.length = end - *queue.period_began;
    cause.skid = queue.skid;
  }
  // A period beyond what can be loaded takes several overflows.
  const std::uint64_t ibs_ceiling = witness.facts[ended.event].ibs_ceiling;
  const bool is_partial = (queue.period == 0 || (ibs_ceiling != 0 && queue.period > ibs_ceiling)) &&
                          queue.due && queue.is_at_ceiling;
  if (is_partial) {
    cause.length.reset();
  }
  queue.period_began = queue.may_be_late || is_partial ? std::nullopt : std::optional(end);
  queue.due.reset();
  if (queue.is_closing) {
    excuse(witness, cause, Allowance::unmapped_first, listener);
  }
  if (ended.is_early) {
    excuse(witness, cause, Allowance::brs_early, listener);
  }
  if (ended.is_filtered) {
    excuse(witness, cause, Allowance::ibs_filter, listener);
  }
  if (queue.period >= kLongestArming || is_partial) {
    excuse(witness, cause, Allowance::period_ceiling, listener);
  }
}

void SampleMatcher::on(const Witness& witness, const record::Happened& happened,
                       MatchListener& listener) {
  // Until the handler has re-armed it, a reload takes its overflow back.
  if (happened.what == model::Observation::Kind::pebs_reload && happened.event) {
    Queue& queue = queues_[*happened.event];
    if (!queue.due && !queue.causes.empty() && !queue.causes.back().is_record) {
      excuse(witness, queue.causes.back(), Allowance::reloaded, listener);
    }
  }
  if (happened.what == model::Observation::Kind::pmi_raised) {
    next_nmis_[witness.now.stamp.cpu].is_raised = true;
  }
  // A record that is alone in the buffer follows a drain, which has served any earlier threshold.
  if (happened.what == model::Observation::Kind::pebs_record && happened.value == 1) {
    next_nmis_[witness.now.stamp.cpu].will_drain = false;
  }
  if (happened.what != model::Observation::Kind::pebs_threshold) {
    return;
  }
  NextNmi& nmi = next_nmis_[witness.now.stamp.cpu];
  nmi.will_drain = true;
  nmi.threshold_at = witness.now.stamp.cycle;
  for (const record::Event event : just_recorded_) {
    if (!queues_[event].causes.empty()) {
      queues_[event].causes.back().awaits_pmi = true;
      add_once(nmi.events, event);
    }
  }
}

void SampleMatcher::on(const Witness& witness, const record::Entered& entered,
                       MatchListener& /*listener*/) {
  NextNmi& nmi = next_nmis_[witness.now.stamp.cpu];
  if (entered.entry != record::Entry::nmi) {
    nmi.writing_since = nmi.writers++ == 0 ? witness.now.stamp.cycle : nmi.writing_since;
    forget_modes(witness.now.stamp.cpu);
    return;
  }
  for (const record::Event event : nmi.events) {
    // From the newest, since a driver that takes no samples lets the others pile up.
    std::deque<Cause>& causes = queues_[event].causes;
    const auto is_here = [&](const Cause& cause) {
      return cause.awaits_pmi && cause.moment.stamp.cpu == witness.now.stamp.cpu;
    };
    const auto served = std::find_if(causes.rbegin(), causes.rend(), [&](const Cause& cause) {
      return is_here(cause) && cause.nmi_at;
    });
    for (auto cause = served.base(); cause != causes.end(); ++cause) {
      if (is_here(*cause)) {
        cause->nmi_at = witness.now.stamp.cycle;
      }
    }
    if (!queues_[event].is_interrupted) {
      queues_[event].is_interrupted = true;
      interrupted_.push_back(event);
    }
  }
  nmi.events.clear();
  nmi.is_raised = false;
  nmi.will_drain = false;
  nmi.is_in_handler = true;
}

void SampleMatcher::on(const Witness& witness, const record::Left& left,
                       MatchListener& /*listener*/) {
  NextNmi& nmi = next_nmis_[witness.now.stamp.cpu];
  if (left.entry == record::Entry::nmi) {
    nmi.is_in_handler = false;
  } else {
    --nmi.writers;
  }
}

void SampleMatcher::on(const Witness& witness, const record::GuestSwitched& switched,
                       MatchListener& /*listener*/) {
  next_nmis_[witness.now.stamp.cpu].has_left_guest = !switched.enters;
  if (switched.enters) {
    forget_modes(witness.now.stamp.cpu);
  }
}

// The CPU enters or leaves a guest before the NMI, even if no time passes.
void SampleMatcher::forget_modes(unsigned cpu) {
  for (const record::Event event : next_nmis_[cpu].events) {
    for (Cause& cause : queues_[event].causes) {
      cause.is_of_guest = cause.nmi_at ? cause.is_of_guest : std::nullopt;
    }
  }
}

void SampleMatcher::on(const Witness& witness, const record::Withdrawn& withdrawn,
                       MatchListener& listener) {
  // Only the next arming would have shown that the overflow was for a part of its period.
  if (Queue& queue = queues_[withdrawn.event];
      witness.facts[withdrawn.event].is_ibs() && !queue.due && !queue.causes.empty() &&
      (queue.period == 0 || queue.period > witness.facts[withdrawn.event].ibs_ceiling)) {
    excuse(witness, queue.causes.back(), Allowance::period_ceiling, listener);
  }
  for (Cause& cause : queues_[withdrawn.event].causes) {
    const bool was_in_flight =
        !cause.nmi_at || (*cause.nmi_at >= withdrawn.since && !cause.has_had_no_skid());
    if (cause.awaits_pmi && (was_in_flight || withdrawn.is_throttled) &&
        !(cause.is_record && withdrawn.keeps_records)) {
      excuse(witness, cause,
             withdrawn.is_throttled ? Allowance::throttled : Allowance::pmi_in_flight, listener);
    }
  }
}

void SampleMatcher::on(const Witness& /*witness*/, const record::WasReset& reset,
                       MatchListener& /*listener*/) {
  forget_values(reset.event);
}

// The event counts from zero again, so a sample that is yet to be taken may give less than it had.
void SampleMatcher::forget_values(record::Event event) {
  for (Queue& queue : queues_) {
    for (Cause& cause : queue.causes) {
      std::erase_if(cause.truths,
                    [&](const record::GroupTruth& truth) { return truth.event == event; });
    }
  }
}

// A loss does not say which record it is for, and may be reported before older records are sampled.
void SampleMatcher::take_back_loss(const Witness& witness, Queue& queue,
                                   std::optional<std::uint64_t> ip) {
  std::deque<Cause>& lost = queue.taken_for_lost;
  const auto next = std::ranges::find(queue.causes, false, &Cause::is_excused);
  const auto sampled = ip ? std::ranges::find(lost, *ip, &Cause::ip) : lost.begin();
  if (sampled == lost.end()) {
    return;
  }
  if (next == queue.causes.end()) {
    // A collided record counts as a loss even for an event that was only armed.
    if (witness.allows(Allowance::collision)) {
      queue.causes.push_back(std::move(*sampled));
      lost.erase(sampled);
    }
  } else if (ip && next->is_record) {
    std::swap(*sampled, *next);
  }
}

void SampleMatcher::on(const Witness& witness, const record::Sampled& sample,
                       MatchListener& listener) {
  const record::EventFacts& facts = witness.facts[sample.event];
  if (facts.source != record::EventFacts::Source::counter) {
    return;
  }
  queues_[sample.event].is_being_served = false;
  const bool has_ended_in_floor = std::exchange(queues_[sample.event].has_ended_in_floor, false);
  std::deque<Cause>& causes = queues_[sample.event].causes;
  // An IBS sampler holds one sample, which is that of its latest overflow.
  while (facts.is_ibs() && causes.size() > 1 && causes.front().is_excused) {
    if (causes.front().may_be_written && sample.ip.value_or(0) == 0) {
      break;
    }
    const bool is_its_own = causes.front().may_be_written && causes.front().ip == sample.ip;
    causes.pop_front();
    if (is_its_own) {
      return;
    }
  }
  // From precise level 2 on, a sample has its record's own IP. The kernel blanks one that it hides.
  const bool is_named = facts.precise_level >= 2 && sample.ip.value_or(0) != 0;
  take_back_loss(witness, queues_[sample.event], is_named ? sample.ip : std::nullopt);
  auto cause = std::ranges::find_if(causes, [&](const Cause& candidate) {
    return is_named && candidate.is_record ? candidate.ip == *sample.ip : !candidate.is_excused;
  });
  if (cause == causes.end()) {
    cause = std::ranges::find_if(
        causes, [&](const Cause& candidate) { return !is_named || !candidate.is_record; });
  }
  if (cause == causes.end()) {
    if (!has_ended_in_floor || !witness.allows(Allowance::period_floor)) {
      listener.unmatched(sample);
    }
    return;
  }
  // Records can have one IP. If the first may have been dropped, so that this is the sample of a
  // later one, that is then excused instead.
  const auto twin =
      is_named && cause->is_excused
          ? std::find_if(cause, causes.end(),
                         [&](const Cause& later) {
                           return later.is_record && !later.is_excused && later.ip == cause->ip;
                         })
          : causes.end();
  if (twin != causes.end()) {
    twin->is_excused = true;
  } else if (is_named || cause == causes.begin()) {
    // With an excused cause ahead of it, an unnamed sample could be of either.
    listener.matched(sample, *cause);
  }
  causes.erase(cause);
}

void SampleMatcher::on(const Witness& witness, const record::LossReported& loss,
                       MatchListener& /*listener*/) {
  std::deque<Cause>& causes = queues_[loss.event].causes;
  std::deque<Cause>& taken_for_lost = queues_[loss.event].taken_for_lost;
  for (std::uint64_t lost = 0; lost < loss.samples; ++lost) {
    auto cause = std::ranges::find(causes, false, &Cause::is_excused);
    // Only a handler writes an overflow's sample, so what is lost elsewhere is some other record.
    const bool is_in_handler = next_nmis_[witness.now.stamp.cpu].is_in_handler;
    if (cause == causes.end() || (!cause->is_record && !is_in_handler)) {
      break;
    }
    if (cause->is_record) {
      taken_for_lost.push_back(std::move(*cause));
    } else {
      // It is the one being served. The samples of older ones may wait behind another record.
      const auto served = std::find_if(causes.rbegin(), causes.rend(), [](const Cause& each) {
        return !each.is_record && !each.is_excused && each.nmi_at;
      });
      cause = served != causes.rend() ? std::prev(served.base()) : cause;
    }
    if (taken_for_lost.size() > kMostRecordsInBuffer) {
      taken_for_lost.pop_front();
    }
    causes.erase(cause);
  }
}

void SampleMatcher::abandon(record::Event event, bool only_interrupted, MatchListener& listener) {
  queues_[event].taken_for_lost.clear();
  std::erase_if(queues_[event].causes, [&](const Cause& cause) {
    const bool is_abandoned = !cause.is_excused && (cause.nmi_at || !only_interrupted);
    if (is_abandoned) {
      listener.abandoned(cause);
    }
    return is_abandoned;
  });
}

void SampleMatcher::on(const Witness& witness, const record::StepEnded& ended,
                       MatchListener& listener) {
  // An exit that was for the NMI would have been followed by it at once.
  if (std::exchange(next_nmis_[witness.now.stamp.cpu].has_left_guest, false)) {
    forget_modes(witness.now.stamp.cpu);
  }
  if (ended.is_quiet) {
    for (const record::Event event : interrupted_) {
      queues_[event].is_interrupted = false;
      abandon(event, true, listener);
    }
    interrupted_.clear();
  }
}

void SampleMatcher::on(const Witness& witness, const record::Settled& settled,
                       MatchListener& listener) {
  if (!settled.is_ring_busy) {
    abandon(settled.event, false, listener);
    // What a stopped sampler still holds is no sample of its next run.
    if (witness.facts[settled.event].is_ibs()) {
      queues_[settled.event].causes.clear();
    }
  }
}

}  // namespace pmusim::checks
