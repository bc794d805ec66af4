#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/support/document.h"
#include "model/core/choices.h"
#include "model/core/profile.h"

// The events and hardware choices from which scenarios for one processor are generated.
namespace pmusim::hunt {

// Something that an event can count.
struct Source {
  enum class Kind : std::uint8_t {
    core,
    slots,
    metric,
    uncore,
    ibs,
    faults,
    breakpoint,
    trace,
    scheduling,
    clock,
    free_running
  };

  Kind kind = Kind::core;
  std::string name;  // a generic name, a raw encoding or a list of terms
  std::string pmu;   // unless it is of the core, or software
  bool can_be_precise = false;
  bool counts_driver_code = false;
  std::string listed_name;     // in the vendor's list, in lower case
  std::uint64_t encoding = 0;  // of such an event: its unit mask and the low byte of its code

  bool is_on_core() const { return kind <= Kind::metric; }
  bool is_hardware() const { return kind <= Kind::ibs; }
  bool has_aux_area() const { return kind == Kind::trace && !pmu.empty(); }
  // By several CPUs, so that it cannot follow a task.
  bool is_shared() const {
    return kind == Kind::uncore || (kind == Kind::free_running && pmu != "msr");
  }
  bool can_sample() const {
    return kind != Kind::metric && kind != Kind::uncore && kind != Kind::free_running;
  }
};

// The events of one core type.
struct CoreSources {
  std::string pmu;
  std::vector<Source> common;   // few, so that events often count the same thing
  std::vector<Source> generic;  // the other generic events, and the cache events
  std::vector<Source> listed;   // the vendor's whole list
  std::vector<Source> memory;   // those of it that sample the latency of loads, or stores
  std::vector<Source> topdown;  // slots, and then the metrics; or none
  bool has_pebs = false;
  bool has_auto_reload = false;
  bool has_branch_records = false;
  std::optional<Source> for_brs;  // the one event whose branches Zen 3 can sample
};

// For a unit mask and an event code that is not 0.
Source raw_source(const CoreSources& core, std::uint64_t encoding);

// All that scenarios for one processor are made of.
struct Catalog {
  // `event_lists` are the kernel tree's. Throws InputError if `cpu` names no profile.
  Catalog(Node named, const std::filesystem::path& event_lists);

  bool can_mediate() const;  // whether a guest can be given the whole PMU

  Node cpu;
  model::Profile profile;
  std::vector<CoreSources> cores;
  std::vector<Source> uncore;
  std::vector<Source> ibs;
  std::vector<Source> free_running;
  std::vector<Source> software;
  std::vector<Source> clocks;
  std::vector<Source> breakpoints;
  std::vector<Source> traces;
  std::vector<const model::Choice*> delays;
  std::vector<const model::Choice*> choices;  // those whose values are words
};

}  // namespace pmusim::hunt
