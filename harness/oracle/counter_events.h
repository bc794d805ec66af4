#pragma once

#include <optional>
#include <vector>

#include "harness/machine/listener.h"
#include "harness/oracle/branches.h"
#include "harness/oracle/ledger.h"

namespace pmusim {

// Enters what the counters do in the ledger, and tells the checks of it with the truth beside it.
class CounterEvents {
 public:
  CounterEvents(const MachineView& machine, Ledger& ledger, Branches& branches)
      : machine_(machine), ledger_(ledger), branches_(branches) {}

  void start(const CounterStart& start, const model::Observation& seen, const CodeLocation& where);
  void observe(const model::Observation& seen, std::optional<EventIndex> owner,
               const CodeLocation& where);

 private:
  std::uint64_t in_doubt(EventIndex event) const;
  bool uses_snapshots(EventIndex event) const;
  bool surely_uses_snapshots(EventIndex event) const;
  void note_reading(EventIndex event, const model::Observation& seen, const CodeLocation& where);
  void note_write(EventIndex event, const model::Observation& seen, const CodeLocation& where);
  void note_reload(EventIndex event, const model::Observation& seen);
  void note_period_end(EventIndex event, const model::Observation& seen, const CodeLocation& where);
  void add_group_truth(EventIndex member, bool is_record, const CodeLocation& where);

  const MachineView& machine_;
  Ledger& ledger_;
  Branches& branches_;
  // Of the PEBS assist that is being observed.
  std::optional<EventIndex> recorded_for_;
  bool was_record_ = false;  // the observation before
  std::vector<model::CounterId> snapshots_;
  std::vector<record::GroupTruth> group_truths_;
};

}  // namespace pmusim
