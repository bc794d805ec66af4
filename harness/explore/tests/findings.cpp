#include "harness/explore/tests/findings.h"

#include <algorithm>
#include <array>
#include <functional>

namespace pmusim::mixes {
namespace {

bool is_pebs(const MixEvent& event) {
  return event.kind == MixEvent::Kind::pebs;
}
bool is_plain(const MixEvent& event) {
  return event.kind == MixEvent::Kind::plain;
}
bool is_software(const MixEvent& event) {
  return event.kind == MixEvent::Kind::software;
}
bool reads_in_nmi(const MixEvent& event) {
  return !is_software(event) && event.samples_read();
}
bool auto_reloads(const MixEvent& event) {
  return is_pebs(event) && event.period != 0;
}
bool reads_by_pebs(const MixEvent& event) {
  return is_pebs(event) && event.samples_read();
}
bool is_sampling(const MixEvent& event) {
  return event.is_sampling();
}
bool is_sampling_plain(const MixEvent& event) {
  return is_plain(event) && event.is_sampling();
}
bool is_sampling_clock(const MixEvent& event) {
  return event.is_clock() && event.is_sampling();
}
bool may_be_fixed(const MixEvent& event) {
  return event.name == "cycles" || event.name == "instructions";
}

// The event whose count is wrong, which for a sample's values need not be the sampled one.
std::size_t subject_of(const Failure& failure) {
  constexpr std::string_view kBeforeName = " gives E";
  const std::size_t at = failure.message.find(kBeforeName);
  return at == std::string::npos ? failure.event.value_or(0)
                                 : std::stoul(failure.message.substr(at + kBeforeName.size()));
}

// A failure, and the questions that tell its cause.
class Evidence {
 public:
  using Test = std::function<bool(const MixEvent&)>;

  Evidence(const Mix& mix, const Failure& failure)
      : mix_(mix), failure_(failure), event_(mix.events.at(subject_of(failure))) {}

  const Processor& processor() const { return mix_.processor; }
  const MixEvent& event() const { return event_; }

  bool is(std::string_view check, std::string_view words) const {
    return failure_.check == check && failure_.message.find(words) != std::string::npos;
  }
  bool is_too_high() const { return is("exact", ", but the truth is") && !is_too_low(); }
  bool is_too_low() const { return is("exact", "was read as") || is("exact", "stopped at"); }
  bool is_wrong_value() const { return is("sample-fields", "'s value as"); }
  bool is_miscount() const {
    return is_too_high() || is("exact", "stopped at") || is("monotonic", "") || is_wrong_value();
  }
  bool is_set_by_snapshot() const {
    return failure_.where.starts_with("intel_perf_event_update_pmc ");
  }
  bool fell() const { return is("monotonic", "fell"); }
  // A reset starts with a read, so a stale one leaves the count too high.
  bool is_stale() const {
    return is("exact", "was read as") || (is_too_high() && did_to_it("reset"));
  }
  bool is_leader() const { return &mix_.events[event_.leader] == &event_; }

  bool any(const Test& test) const { return std::ranges::any_of(mix_.events, test); }
  bool any_other(const Test& test) const {
    return any([&](const MixEvent& other) { return &other != &event_ && test(other); });
  }
  bool in_group(const Test& test) const {
    return any([&](const MixEvent& other) { return other.leader == event_.leader && test(other); });
  }
  bool has_sibling(const Test& test) const {
    return in_group([&](const MixEvent& other) { return &other != &event_ && test(other); });
  }

  bool has_siblings(const Test& first, const Test& second) const {
    return any([&](const MixEvent& one) {
      return first(one) && any([&](const MixEvent& two) {
               return &two != &one && two.leader == one.leader && second(two);
             });
    });
  }

  bool takes_snapshots(const MixEvent& event) const {
    const bool is_led_by_software = is_software(mix_.events[event.leader]);
    return processor().has_snapshots && !is_led_by_software && any([&](const MixEvent& other) {
             return other.leader == event.leader && reads_by_pebs(other);
           });
  }
  bool in_snapshot_group() const { return takes_snapshots(event_); }
  bool records_snapshots(const MixEvent& event) const {
    return is_pebs(event) && takes_snapshots(event);
  }
  std::ptrdiff_t snapshot_recorders() const {
    return std::ranges::count_if(mix_.events,
                                 [&](const MixEvent& event) { return records_snapshots(event); });
  }

  // Whether the failing step, or one before it, is this action on such an event.
  bool did(std::string_view action, const Test& test) const {
    const auto end = mix_.steps.begin() +
                     static_cast<std::ptrdiff_t>(std::min(failure_.step, mix_.steps.size()));
    return std::any_of(mix_.steps.begin(), end, [&](const MixStep& step) {
      return step.action == action && (!step.event || test(mix_.events[*step.event]));
    });
  }
  bool did_to_it(std::string_view action) const {
    return did(action, [&](const MixEvent& other) { return &other == &event_; });
  }
  bool did_in_group(std::string_view action, const Test& test) const {
    return did(action,
               [&](const MixEvent& other) { return other.leader == event_.leader && test(other); });
  }
  bool has_late_pmis() const { return mix_.skid != 0 || did("pmi", nullptr); }
  bool has_low_sample_rate() const { return mix_.max_sample_rate != 0; }
  bool may_be_throttled() const {
    return in_group([&](const MixEvent& member) {
      return member.is_sampling() && (has_low_sample_rate() || !is_software(member));
    });
  }

 private:
  const Mix& mix_;
  const Failure& failure_;
  const MixEvent& event_;
};

struct Finding {
  std::string_view name;
  bool (*explains)(const Evidence&);
};

// The first that fits is taken.
constexpr std::array kFindings = std::to_array<Finding>({
    {"task-clock-period",
     [](const Evidence& e) {
       return (e.fell() || e.is("exact", " is -")) && e.event().name == "task-clock" && e.did_to_it("period");
     }},
    {"clock-nmi-read",
     [](const Evidence& e) {
       return e.fell() && e.event().is_clock() && e.has_sibling(reads_in_nmi);
     }},
    {"task-clock-unthrottle",
     [](const Evidence& e) {
       return e.is_too_high() && e.event().name == "task-clock" && e.may_be_throttled();
     }},
    {"throttled-sibling-not-rearmed",
     [](const Evidence& e) {
       return e.is("no-stuck", "was not re-armed") && e.has_sibling(is_sampling) && e.may_be_throttled();
     }},
    {"late-ack-loses-pmi",
     [](const Evidence& e) {
       return e.is("no-stuck", "was not re-armed") && e.processor().has_pebs && e.event().modifiers == "uk";
     }},
    {"amd-throttled-sibling-warns",
     [](const Evidence& e) {
       return e.is("no-warn", "New overflows for inactive PMCs") && e.has_siblings(is_sampling_plain, is_sampling);
     }},
    {"clock-throttles-fixed-counter",
     [](const Evidence& e) {
       return e.is("group-coherent", "stood still") && e.in_group(is_sampling_clock) &&
              e.has_sibling(may_be_fixed) && e.processor().has_pebs;
     }},
    {"software-period-unthrottles",
     [](const Evidence& e) {
       return e.is("no-stuck", "no running counter") && may_be_fixed(e.event()) && e.may_be_throttled() &&
              e.did_in_group("period", is_software);
     }},
    {"period-change-with-records",
     [](const Evidence& e) {
       return (e.is_miscount() || e.is_stale()) && auto_reloads(e.event()) && e.did_to_it("period");
     }},
    {"snapshot-member-reset",
     [](const Evidence& e) {
       return e.in_snapshot_group() && (e.is_too_high() || e.is_wrong_value()) && e.did_to_it("reset");
     }},
    {"arch-pebs-read",
     [](const Evidence& e) {
       return e.is_stale() && auto_reloads(e.event()) && e.processor().has_arch_pebs;
     }},
    {"two-auto-reload-events",
     [](const Evidence& e) { return e.is_stale() && auto_reloads(e.event()) && e.any_other(is_pebs); }},
    {"sample-read-falls",
     [](const Evidence& e) {
       return e.fell() && auto_reloads(e.event()) && e.has_siblings(reads_by_pebs, auto_reloads);
     }},
{"throttle-count-falls", [](const Evidence& e) {
 return e.fell() && auto_reloads(e.event()) && e.has_low_sample_rate(); }},
{"collision-not-rearmed", [](const Evidence& e) {
 return e.is("no-stuck", "was not re-armed") && is_pebs(e.event()) && e.event().frequency != 0 && e.any_other(is_pebs) && e.processor().has_collisions; }},
    {"collision-loses-count",
     [](const Evidence& e) {
       return (e.is_too_low() || e.fell()) && auto_reloads(e.event()) && e.any_other(is_pebs) && e.processor().has_collisions;
     }},
    {"acked-record-dropped",
     [](const Evidence& e) {
       return e.is("no-lost", "a PEBS record") && e.any_other(is_pebs) && e.processor().has_collisions;
     }},
{"throttle-mark-lost", [](const Evidence& e) {
 return e.is("no-stuck", "no running counter") && e.in_snapshot_group() && is_sampling_plain(e.event()); }},
    {"snapshot-frequency-skid",
     [](const Evidence& e) {
       return (e.is_too_low() || e.is_wrong_value()) && e.in_snapshot_group() && is_pebs(e.event()) &&
              e.event().frequency != 0 && e.has_late_pmis();
     }},
    {"snapshot-member-period",
     [](const Evidence& e) {
 // A tick restarts a frequency-mode event just as the ioctl does.
 return e.is_miscount() && e.in_snapshot_group() && is_plain(e.event()) && (e.did_to_it("period") || e.event().frequency != 0);
     }},
    {"snapshot-leader-disable",
     [](const Evidence& e) {
       return e.is_wrong_value() && e.in_snapshot_group() && is_plain(e.event()) && e.is_leader();
     }},
    {"snapshot-shared-record",
     [](const Evidence& e) {
       return e.is_miscount() && e.in_snapshot_group() && auto_reloads(e.event()) &&
              e.any_other([&](const MixEvent& other) { return other.name == e.event().name && e.records_snapshots(other); });
     }},
    {"snapshot-records-reordered",
     [](const Evidence& e) {
       return e.is_miscount() && e.in_snapshot_group() && e.snapshot_recorders() > 1;
     }},
{"snapshot-of-stranger", [](const Evidence& e) {
 return e.is_miscount() && e.is_set_by_snapshot() && !e.in_snapshot_group(); }},
});

}  // namespace

std::optional<std::string_view> finding_behind(const Mix& mix, const Failure& failure) {
  const Evidence evidence(mix, failure);
  for (const Finding& finding : kFindings) {
    if (finding.explains(evidence)) {
      return finding.name;
    }
  }
  return std::nullopt;
}

}  // namespace pmusim::mixes
