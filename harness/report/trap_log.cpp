#include "harness/report/trap_log.h"

#include <utility>

namespace pmusim {
namespace {

// The machine sees what a store did only at the next trap.
bool comes_from_a_store(const record::Record& record) {
  using namespace record;
  return std::holds_alternative<CountStored>(record) ||
         std::holds_alternative<HeadStored>(record) || std::holds_alternative<Sampled>(record) ||
         std::holds_alternative<LossReported>(record);
}

}  // namespace

void TrapLog::trapped(Activation& activation, const Trap& trap) {
  Level& level = levels_[activation.cpu].back();
  std::swap(level.previous, level.latest);
  level.latest.number = ++traps_;
  level.latest.trap = trap;
  activation.context.backtrace(level.latest.backtrace);
}

const SeenTrap* TrapLog::trap_of(const record::Stamp& stamp, const record::Record& record) {
  std::vector<Level>& levels = levels_[stamp.cpu];
  const bool enters = std::holds_alternative<record::Entered>(record);
  if (enters) {
    levels.emplace_back();
  } else if (std::holds_alternative<record::Left>(record)) {
    levels.pop_back();
    return nullptr;
  }
  if (levels.size() <= (enters ? 1 : 0)) {
    return nullptr;
  }
  const Level& level = levels[levels.size() - (enters ? 2 : 1)];
  if (level.previous.trap.kind == Trap::Kind::store && comes_from_a_store(record)) {
    return &level.previous;
  }
  return level.latest.trap.kind == Trap::Kind::returned ? nullptr : &level.latest;
}

}  // namespace pmusim
