#include "harness/oracle/checks/side_band.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/records/side_band.h"

namespace pmusim::checks {

void SideBand::on(Witness& witness, const record::SideBand& written) {
  written_.push_back({written, witness.now.stamp.cycle});
}

void SideBand::on(Witness& witness, const record::LossReported& loss) {
  const record::Event root = witness.facts[loss.event].parent.value_or(loss.event);
  if (written_.empty() || written_.back().record.event != root ||
      written_.back().record.type != 0) {
    written_.push_back({{root, 0, 0}});
  }
  written_.back().cycle = witness.now.stamp.cycle;
}

void SideBand::on(Witness& /*witness*/, const record::SideBandDue& due) {
  due_.push_back(due);
}

void SideBand::forget(record::Event event) {
  std::erase_if(due_, [&](const record::SideBandDue& due) { return due.record.event == event; });
}

void SideBand::on(Witness& /*witness*/, const record::Closing& closing) {
  forget(closing.event);
}

void SideBand::on(Witness& /*witness*/, const record::Mapped& mapped) {
  forget(mapped.event);
}

void SideBand::on(Witness& witness, const record::StepEnded& ended) {
  if (!ended.is_quiet) {
    return;
  }
  for (const record::SideBandDue& due : due_) {
    const auto find = [&](std::uint32_t type, std::uint32_t pid) {
      return std::ranges::find_if(written_, [&](const Written& each) {
        return each.record.event == due.record.event && each.record.type == type &&
               each.record.pid == pid && each.cycle >= due.since;
      });
    };
    const auto [event, type, pid] = due.record;
    if (const auto written = find(type, pid); written != written_.end()) {
      written_.erase(written);
    } else if (find(0, 0) == written_.end()) {
      witness.report({Check::side_band, event,
                      fmt::format("{} has no {} record{}, and has reported no loss",
                                  witness.name(event), record::side_band_name(type),
                                  pid != 0 ? fmt::format(" for pid {}", pid) : "")});
    }
  }
  due_.clear();
  written_.clear();
}

}  // namespace pmusim::checks
