#pragma once

#include <cstdint>

#include "model/core/types.h"

namespace pmusim::model {

// Something the hardware did. This is the only source of ground truth.
struct Observation {
  enum class Kind : std::uint8_t {
    // These have `counter` and `odometer`.
    counter_started,  // all its enables came to allow counting, or its selector changed while they
                      // did
    counter_stopped,
    counter_read,      // by RDPMC or RDMSR; `value` is what was returned
    counter_written,   // `value` is what it holds now
    overflow,          // `value` is 1 if it armed PEBS, else 0; `detail` the IP that IBS sampled,
                       // or 1 if BRS holds its PMI back
    branches_sampled,  // by BRS, which now asks for that PMI: `value` of them, and `detail` not
    pebs_trigger,
    // An assist gives pebs_record once for each counter served, then pebs_snapshot for each counter
    // value in the record, then pebs_reload for each counter served.
    pebs_record,    // `value` is the eventing IP; `detail` the number of records now buffered
    pebs_snapshot,  // `value` is as recorded
    // Auto counter reload gives a pebs_reload alone, with `is_automatic`.
    pebs_reload,   // `value` is the new one; `detail` what it had counted since its wrap or load
    pebs_skipped,  // the record did not fit
    // These concern the CPU alone.
    pebs_threshold,
    pmi_raised,    // now in flight
    pmi_dropped,   // by a masked LVTPC, or withdrawn
    nmi_latched,   // ready to take, once NMIs are not blocked
    nmi_merged,    // lost, because one was latched already
    memory_fault,  // the DS area or buffer is not mapped; `value` is the address
    work_ended,    // work with `pauses_on_event` paused or ran out
    pebs_stored,   // follows an assist's pebs_record; `value` is the record's address
    bts_threshold,
    bts_full,  // no more records fit; `value` is 1 if the threshold's PMI has been asked for
  };

  Kind kind;
  std::uint16_t cpu = 0;  // for a shared counter, the CPU whose access or work caused this
  CounterId counter;
  Cycle cycle = 0;
  std::uint64_t odometer = 0;  // all that the counter has ever counted, modulo 2^64
  std::uint64_t value = 0;
  std::uint64_t detail = 0;
  bool is_automatic = false;
};

class Observer {
 public:
  virtual ~Observer() = default;
  // Called from inside the model, so it must neither throw nor call back into it.
  virtual void observe(const Observation& observation) = 0;
};

}  // namespace pmusim::model
