#include "harness/oracle/checks/side_band.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/records/side_band.h"

namespace pmusim::checks {

void SideBand::on(Witness& witness, const record::SideBand& written) {
  written_.push_back({written.event, written.type, written.pid, std::string(written.contents),
                      witness.now.stamp.cycle});
}

void SideBand::on(Witness& witness, const record::LossReported& loss) {
  const record::Event root = witness.facts[loss.event].parent.value_or(loss.event);
  if (written_.empty() || written_.back().event != root || written_.back().type != 0) {
    written_.push_back({root});
  }
  written_.back().cycle = witness.now.stamp.cycle;
}

void SideBand::on(Witness& /*witness*/, const record::SideBandDue& due) {
  const auto& [event, type, pid, contents] = due.record;
  due_.push_back({event, type, pid, std::string(contents), due.since});
}

void SideBand::forget(record::Event event) {
  std::erase_if(due_, [&](const Kept& due) { return due.event == event; });
}

void SideBand::on(Witness& /*witness*/, const record::Closing& closing) {
  forget(closing.event);
}

void SideBand::on(Witness& /*witness*/, const record::Mapped& mapped) {
  forget(mapped.event);
}

void SideBand::settle(Witness& witness, const Kept& due) {
  const auto find = [&](std::uint32_t type, std::uint32_t pid, const std::string* contents) {
    return std::ranges::find_if(written_, [&](const Kept& each) {
      return each.event == due.event && each.type == type && each.pid == pid &&
             each.cycle >= due.cycle && (contents == nullptr || each.contents == *contents);
    });
  };
  if (const auto right = find(due.type, due.pid, &due.contents); right != written_.end()) {
    written_.erase(right);
    return;
  }
  if (find(0, 0, nullptr) != written_.end()) {
    return;
  }
  const std::string what = fmt::format("{} record{}", record::side_band_name(due.type),
                                       due.pid != 0 ? fmt::format(" for pid {}", due.pid) : "");
  const auto wrong = find(due.type, due.pid, nullptr);
  witness.report(
      {Check::side_band, due.event,
       wrong == written_.end()
           ? fmt::format("{} has no {}, and has reported no loss", witness.name(due.event), what)
           : fmt::format("{} has no {} that says '{}', but one that says '{}'",
                         witness.name(due.event), what, due.contents, wrong->contents)});
}

void SideBand::on(Witness& witness, const record::StepEnded& ended) {
  if (ended.is_quiet) {
    for (const Kept& due : due_) {
      settle(witness, due);
    }
    due_.clear();
    written_.clear();
  }
}

}  // namespace pmusim::checks
