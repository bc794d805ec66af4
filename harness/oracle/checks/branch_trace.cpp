#include "harness/oracle/checks/branch_trace.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/records/made_up_code.h"

namespace pmusim::checks {
namespace {

// Its number, if it is among those that were taken.
std::optional<std::uint64_t> find_among(const record::BranchesTaken& taken,
                                        const record::BranchTraced& branch) {
  const model::BranchStream stream{taken.code};
  const std::uint64_t in_code = (branch.from - taken.code) / model::BranchStream::kBytesApart;
  const std::uint64_t number =
      taken.first + (in_code - taken.first) % model::BranchStream::kNumbers;
  const model::Branch truth = stream.numbered(number);
  return number < taken.end && truth.from == branch.from &&
                 (branch.to == 0 || truth.to == branch.to)
             ? std::optional(number)
             : std::nullopt;
}

}  // namespace

void BranchTrace::on(Witness& /*witness*/, const record::Opened& opened) {
  awaited_.erase(opened.event);
}

void BranchTrace::on(Witness& /*witness*/, const record::BranchesTaken& taken) {
  awaited_[taken.event].push_back(taken);
}

void BranchTrace::on(Witness& witness, const record::BranchTraced& branch) {
  const auto report = [&](const std::string& flaw) {
    witness.report({Check::branch_trace, branch.event,
                    fmt::format("the trace of {} has a branch from {:#x} to {:#x}, {}",
                                witness.name(branch.event), branch.from, branch.to, flaw)});
  };
  std::deque<record::BranchesTaken>& awaited = awaited_[branch.event];
  for (; !awaited.empty(); awaited.pop_front()) {
    record::BranchesTaken& next = awaited.front();
    const std::optional<std::uint64_t> number = find_among(next, branch);
    if (next.are_due && next.first < next.end && number != next.first) {
      report(fmt::format("but the next that was taken is from {:#x}",
                         model::BranchStream{next.code}.numbered(next.first).from));
    }
    if (number) {
      next.first = *number + 1;
      // Where the addresses have come round, it may as well be a later stretch's first.
      for (auto later = awaited.begin() + 1; !next.are_due && later != awaited.end(); ++later) {
        later->are_due &= later->first == *number || find_among(*later, branch) != later->first;
      }
      return;
    }
  }
  report("which is there twice, or was not taken where it was asked for");
}

void BranchTrace::forgive(record::Event event) {
  if (const auto found = awaited_.find(event); found != awaited_.end()) {
    for (record::BranchesTaken& taken : found->second) {
      taken.are_due = false;
    }
  }
}

// One lost record stands for all the branches that it would have told of.
void BranchTrace::on(Witness& /*witness*/, const record::LossReported& loss) {
  forgive(loss.event);
}

void BranchTrace::on(Witness& witness, const record::Closing& closing) {
  if (closing.is_counting && awaited_.contains(closing.event) &&
      witness.allows(Allowance::unmapped_first)) {
    forgive(closing.event);
  }
}

void BranchTrace::on(Witness& witness, const record::Settled& settled) {
  const auto found = awaited_.find(settled.event);
  if (found == awaited_.end() || settled.is_ring_busy) {
    return;
  }
  std::uint64_t missing = 0;
  for (const record::BranchesTaken& taken : found->second) {
    missing += taken.are_due ? taken.end - taken.first : 0;
  }
  if (missing > 0) {
    witness.report({Check::branch_trace, settled.event,
                    fmt::format("the trace of {} lacks its last {} branches",
                                witness.name(settled.event), missing)});
  }
}

}  // namespace pmusim::checks
