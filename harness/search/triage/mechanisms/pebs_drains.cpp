#include "harness/search/triage/mechanisms/pebs_drains.h"

#include <algorithm>
#include <span>
#include <utility>

namespace pmusim::causes {
namespace {

// Follows one CPU's buffer and the status bits of its PEBS counters.
class BufferFollower {
 public:
  void take_hardware(const record::Happened& happened, std::size_t index) {
    using Kind = model::Observation::Kind;
    const std::uint64_t own = std::uint64_t{1} << happened.counter.index;
    if (happened.what == Kind::overflow && happened.value != 0) {
      status_ |= own;
    } else if (happened.what == Kind::pebs_record && happened.event) {
      // One that is written inside an NMI may come after its handler's acknowledgement.
      waiting_.push_back({.written = index + 1,
                          .event = *happened.event,
                          .counter = happened.counter,
                          .follows_dropped_pmi = has_dropped_pmi_,
                          .is_acknowledged = (status_ & own) == 0 || is_handler_due_,
                          .has_other_status = (status_ & ~own) != 0});
    } else if (happened.what == Kind::pebs_reload) {
      status_ &= ~own;
      for (BufferedRecord& each : latest()) {
        each.is_reloaded |= each.counter == happened.counter && happened.value != 0;
      }
    }
  }

  void begin_assist() { assist_began_ = waiting_.size(); }

  void reach_threshold(bool is_pmi_dropped) {
    for (BufferedRecord& each : latest()) {
      each.raised_pmi = true;
    }
    is_at_threshold_ = true;
    has_dropped_pmi_ |= is_pmi_dropped;
  }

  void enter_nmi() { is_handler_due_ = true; }

  // The counters run on into an NMI, so its handler is known to be at work only by what it does.
  void see_handler(std::size_t index) {
    if (!std::exchange(is_handler_due_, false)) {
      return;
    }
    status_ = 0;
    has_dropped_pmi_ = false;
    if (std::exchange(is_at_threshold_, false)) {
      drain(index);
    }
  }

  void answer(std::size_t index) {
    drain(index);
    if (!drains_.empty()) {
      drains_.back().answers.push_back(index);
    }
  }

  void drain(std::size_t index) {
    if (!waiting_.empty()) {
      drains_.push_back({index, std::exchange(waiting_, {}), {}});
      assist_began_ = 0;
    }
  }

  const std::vector<PebsDrain>& drains() const { return drains_; }

 private:
  std::span<BufferedRecord> latest() { return std::span(waiting_).subspan(assist_began_); }

  std::vector<BufferedRecord> waiting_;
  std::vector<PebsDrain> drains_;
  std::size_t assist_began_ = 0;
  std::uint64_t status_ = 0;
  bool is_at_threshold_ = false;
  bool has_dropped_pmi_ = false;
  bool is_handler_due_ = false;
};

void take_driver(const FailedRun& inquiry, std::size_t index, BufferFollower& cpu) {
  const Item& item = inquiry.item(index);
  const bool is_answer = is_a<record::Sampled>(item) || is_a<record::LossReported>(item);
  if (inquiry.call_of(item).entry == record::Entry::nmi) {
    if (is_a<record::Entered>(item)) {
      cpu.enter_nmi();
    } else if (is_answer || is_counter_read(item) || is_a<record::Left>(item)) {
      cpu.see_handler(index);
    }
  }
  if (is_answer && inquiry.setup.facts[*item.event].precise_level > 0) {
    cpu.answer(index);
  }
}

// Whether the driver may want a PMI for each record. Some of these fields depend on the processor.
bool may_be_small_pebs(const FailedRun& inquiry, record::Event event) {
  constexpr std::uint64_t kFromHandler =
      PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW | PERF_SAMPLE_STACK_USER |
      PERF_SAMPLE_TIME | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR |
      PERF_SAMPLE_CGROUP | PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_AUX;
  const perf_event_attr& attr = inquiry.setup.scenario.events[event].attributes.attr;
  return attr.precise_ip > 0 &&
         (attr.freq != 0 || (attr.wakeup_events != 0 && attr.watermark == 0) ||
          (attr.sample_type & kFromHandler) != 0);
}

// For each event, the last such item from the drain's first record to `last`; or 0.
std::vector<std::size_t> last_of_each(const FailedRun& inquiry, const PebsDrain& drain,
                                      std::size_t last, const FailedRun::Test& test) {
  std::vector<std::size_t> latest(inquiry.setup.facts.size());
  for (std::size_t index = drain.records.front().written; index <= last; ++index) {
    if (test(inquiry.item(index))) {
      latest[*inquiry.item(index).event] = index;
    }
  }
  return latest;
}

void note_stops(const FailedRun& inquiry, PebsDrain& drain) {
  const auto opened = last_of_each(inquiry, drain, drain.began, is_a<record::Opened>);
  const auto stopped = last_of_each(inquiry, drain, drain.began, is_a<record::Withdrawn>);
  for (BufferedRecord& each : drain.records) {
    each.was_reopened = opened[each.event] >= each.written;
    each.was_stopped = stopped[each.event] >= each.written;
  }
}

// A counter's start is on record only when the PMU is enabled, after a drain in the same call.
void note_stranding(const FailedRun& inquiry, PebsDrain& drain) {
  const auto may_strand = [](const BufferedRecord& each) {
    return each.is_reloaded && !each.raised_pmi;
  };
  if (std::ranges::none_of(drain.records, may_strand)) {
    return;
  }
  const Item& began = inquiry.item(drain.began);
  const std::size_t call = inquiry.call_of(began).entry == record::Entry::nmi
                               ? inquiry.call_of(began).interrupted
                               : began.call;
  const auto starts_small_pebs = [&](const Item& item) {
    return is_a<record::Armed>(item) && (&item <= &began || item.call == call) &&
           inquiry.call_of(item).cpu == drain.records.front().counter.instance &&
           may_be_small_pebs(inquiry, *item.event);
  };
  for (std::size_t event = 0; event < inquiry.setup.facts.size(); ++event) {
    const bool has_dropped = call != 0 && balance_of(inquiry, drain, event) < 0;
    std::vector<std::size_t> starts = last_of_each(
        inquiry, drain, has_dropped ? inquiry.timeline.items().size() - 1 : drain.began,
        starts_small_pebs);
    starts[event] = 0;
    const std::size_t last_start = std::ranges::max(starts);
    for (BufferedRecord& each : drain.records) {
      each.is_stranded |= each.event == event && may_strand(each) && last_start >= each.written;
    }
  }
}

}  // namespace

std::vector<PebsDrain> pebs_drains(const FailedRun& inquiry) {
  using Kind = model::Observation::Kind;
  const Items items = inquiry.timeline.items();
  std::vector<BufferFollower> cpus(inquiry.setup.scenario.cpu_count);
  BufferFollower* assisted = &cpus.front();  // a threshold names no CPU, but follows its record
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item& item = items[index];
    const auto* happened = item.as<record::Happened>();
    if (item.is(Kind::pebs_threshold)) {
      assisted->reach_threshold(index + 1 < items.size() && items[index + 1].is(Kind::pmi_dropped));
    } else if (happened != nullptr && happened->event &&
               happened->counter.unit == model::Unit::core) {
      BufferFollower& cpu = cpus[happened->counter.instance];
      if (item.is(Kind::pebs_record) && !is_a<record::PeriodEnded>(items[index - 1])) {
        assisted = &cpu;
        cpu.begin_assist();
      }
      cpu.take_hardware(*happened, index);
    } else {
      take_driver(inquiry, index, cpus[inquiry.call_of(item).cpu]);
    }
  }
  std::vector<PebsDrain> drains;
  for (BufferFollower& cpu : cpus) {
    cpu.drain(items.size() - 1);
    drains.insert(drains.end(), cpu.drains().begin(), cpu.drains().end());
  }
  for (PebsDrain& drain : drains) {
    note_stops(inquiry, drain);
    note_stranding(inquiry, drain);
  }
  return drains;
}

bool is_auto_reloaded(const FailedRun& inquiry) {
  const perf_event_attr& attr = inquiry.setup.scenario.events[*inquiry.victim].attributes.attr;
  return attr.freq == 0 && attr.sample_period != 0 &&
         (attr.wakeup_events == 0 || attr.watermark != 0);
}

std::int64_t balance_of(const FailedRun& inquiry, const PebsDrain& drain, record::Event event) {
  std::int64_t balance = -std::ranges::count_if(
      drain.records, [&](const BufferedRecord& record) { return record.is_of(event); });
  // A collision is a loss even for an event that was only armed.
  const bool has_collision = records_copy_status(inquiry) &&
                             std::ranges::any_of(drain.records, &BufferedRecord::has_other_status);
  std::int64_t lost = 0;
  for (const std::size_t index : drain.answers) {
    if (const Item& answer = inquiry.item(index); answer.event == event) {
      const auto* loss = answer.as<record::LossReported>();
      (loss != nullptr ? lost : balance) +=
          loss != nullptr ? static_cast<std::int64_t>(loss->samples) : 1;
    }
  }
  return has_collision ? std::min(balance + lost, std::max<std::int64_t>(balance, 0))
                       : balance + lost;
}

bool is_left_behind(const BufferedRecord& record, const PebsDrain& drain) {
  return record.was_stopped && std::ranges::any_of(drain.records, &BufferedRecord::raised_pmi);
}

}  // namespace pmusim::causes
