#include "model/amd/branch_sampler.h"

#include <algorithm>

namespace pmusim::model::amd {
namespace {

constexpr std::uint32_t kConfiguration = 0xc000010f;  // DBG_EXTN_CFG
constexpr std::uint32_t kFirstPair = 0xc0010300;
constexpr unsigned kEnable = 2;
constexpr unsigned kValid = 5;

}  // namespace

bool BranchSampler::begin(PmuCore& core, unsigned counter) {
  const std::uint64_t configuration = core.storage.read(kConfiguration).value_or(0);
  if (is_sampling() || !core.branches.is_for_sampling() || !has_bit(configuration, kEnable) ||
      field(configuration, 26, 24) != counter || core.bank.work().branches.code == 0) {
    return false;
  }
  first_ = core.branches.trail(core.bank).end;
  counter_ = counter;
  return true;
}

std::uint64_t BranchSampler::taken(const PmuCore& core) const {
  return core.branches.trail(core.bank).end - first_.value_or(0);
}

Cycle BranchSampler::next_due(const PmuCore& core) const {
  return is_sampling() ? core.branches.cycle_after(core.bank, kDepth - taken(core)) : kNever;
}

void BranchSampler::end(PmuCore& core) {
  const std::uint64_t all = taken(core);
  const std::uint64_t count = std::min<std::uint64_t>(all, kDepth);
  const BranchStream& stream = core.bank.work().branches;
  for (unsigned position = 0; position < count; ++position) {
    const Branch branch = stream.numbered(first_.value_or(0) + position);
    core.storage.write(kFirstPair + 2 * position, branch.from);
    core.storage.write(kFirstPair + 2 * position + 1, branch.to);
  }
  // The position of the next record is back at 0 when they are full, and sampling is then off.
  std::uint64_t configuration = core.storage.read(kConfiguration).value_or(0) & ~bits(19, 16);
  configuration = with_bit(with_bit(configuration, kValid, count != 0), kEnable, count < kDepth);
  core.storage.write(kConfiguration, configuration | count % kDepth << 16);
  core.bank.observe(Observation::Kind::branches_sampled, counter_, count, all - count);
  ++core.pmi_requests;
  first_.reset();
}

}  // namespace pmusim::model::amd
