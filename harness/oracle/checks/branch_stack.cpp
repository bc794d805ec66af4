#include "harness/oracle/checks/branch_stack.h"

#include <fmt/format.h>

#include <array>

#include "harness/records/made_up_code.h"
#include "model/core/bits.h"

namespace pmusim::checks {
namespace {

using Stream = model::BranchStream;
constexpr std::size_t kWordsOfABranch = 3;

struct Entry {
  Entry(const record::Sampled& sample, std::size_t index)
      : from(sample.branches[index * kWordsOfABranch]),
        to(sample.branches[index * kWordsOfABranch + 1]),
        flags(sample.branches[index * kWordsOfABranch + 2]) {}

  std::uint64_t number() const { return from % made_up_code::kBytes / Stream::kBytesApart; }

  std::uint64_t from, to, flags;
};

std::size_t length_of(const record::Sampled& sample) {
  return sample.branches.size() / kWordsOfABranch;
}

std::string_view flaw_in_flags(const Entry& entry, const model::Branch& truth,
                               record::BranchFilter filter) {
  // By model::BranchKind.
  constexpr std::array<std::uint64_t, 6> kTypes = {PERF_BR_COND,     PERF_BR_IND,  PERF_BR_UNCOND,
                                                   PERF_BR_IND_CALL, PERF_BR_CALL, PERF_BR_RET};
  const std::uint64_t prediction = model::field(entry.flags, 1, 0);
  if (prediction != (truth.is_mispredicted ? 1 : 2) && !filter.has(PERF_SAMPLE_BRANCH_NO_FLAGS)) {
    return "is wrong about its prediction";
  }
  const bool is_of_user = entry.from >> 63 == 0;
  return filter.has(PERF_SAMPLE_BRANCH_TYPE_SAVE) && is_of_user &&
                 model::field(entry.flags, 23, 20) != kTypes.at(static_cast<unsigned>(truth.kind))
             ? "has the wrong type"
             : "";
}

// A real program's branches cannot be told from their addresses.
std::string_view flaw_in(const Entry& entry, const record::EventFacts& facts) {
  const std::optional<std::uint64_t> code = made_up_code::around(entry.from);
  if (!code) {
    return entry.from == 0 || entry.to == 0 || made_up_code::around(entry.to) ? "was never taken"
                                                                              : "";
  }
  const Stream stream{*code};
  const model::Branch truth = stream.numbered(entry.number());
  // Once the addresses have come round, the first ones are those of other branches.
  if (truth.to != entry.to ||
      (truth.from != entry.from &&
       stream.numbered(entry.number() + Stream::kNumbers).from != entry.from)) {
    return "was never taken";
  }
  const bool is_of_kernel = *code == made_up_code::kOfKernel;
  if (!facts.branches.has(is_of_kernel ? PERF_SAMPLE_BRANCH_KERNEL : PERF_SAMPLE_BRANCH_USER)) {
    return "is of a ring that was not asked for";
  }
  if (!is_of_kernel &&
      facts.only_task.value_or(made_up_code::task_of(*code)) != made_up_code::task_of(*code)) {
    return "is of another task";
  }
  return facts.branches.takes(Stream::kind_at(entry.from)) ? ""
                                                           : "is of a kind that was not asked for";
}

void report_entry(Witness& witness, const record::Sampled& sample, std::size_t index,
                  std::string_view flaw) {
  const Entry entry(sample, index);
  witness.report({Check::branch_stack, sample.event,
                  fmt::format("branch {} in a sample of {}, from {:#x} to {:#x}, {}", index + 1,
                              witness.name(sample.event), entry.from, entry.to, flaw)});
}

}  // namespace

void BranchStack::on(Witness& witness, const record::Sampled& sample) {
  const record::BranchFilter filter = witness.facts[sample.event].branches;
  const bool is_unfiltered = filter.has(PERF_SAMPLE_BRANCH_ANY) &&
                             filter.has(PERF_SAMPLE_BRANCH_USER) &&
                             filter.has(PERF_SAMPLE_BRANCH_KERNEL);
  std::size_t length = length_of(sample);
  while (is_unfiltered && length > 0 &&
         (Entry(sample, length - 1).from | Entry(sample, length - 1).to) == 0 &&
         witness.allows(Allowance::empty_branches)) {
    --length;
  }
  for (std::size_t index = 0; index < length; ++index) {
    const Entry entry(sample, index);
    std::string_view flaw = flaw_in(entry, witness.facts[sample.event]);
    if (index > 0 && flaw.empty() && made_up_code::around(entry.from) &&
        Entry(sample, index - 1).from == entry.from && !filter.is_call_stack() &&
        !sample.may_repeat_branches) {
      flaw = "is there twice";
    }
    if (!flaw.empty()) {
      return report_entry(witness, sample, index, flaw);
    }
  }
}

void BranchStack::matched(Witness& witness, const record::Sampled& sample, const Cause& cause) {
  const record::EventFacts& facts = witness.facts[sample.event];
  // Until a late NMI comes, more branches may be recorded. After an excused cause, the sample may
  // be a later one's.
  // Nothing freezes a call stack, so there even one cycle's branch shows.
  const bool is_prompt = facts.branches.is_call_stack() ? cause.nmi_at == cause.moment.stamp.cycle
                                                        : cause.has_had_no_skid();
  if (cause.is_excused || (!is_prompt && !(cause.is_record && facts.has_branches_in_records))) {
    return;
  }
  for (std::size_t index = 0; index < cause.branches.size(); ++index) {
    const model::Branch& truth = cause.branches[index];
    if (index == length_of(sample)) {
      return witness.report(
          {Check::branch_stack, sample.event,
           fmt::format("a sample of {} has {} branches, but at least {} were to be recorded",
                       witness.name(sample.event), index, cause.branches.size())});
    }
    const Entry entry(sample, index);
    if (entry.from != truth.from || entry.to != truth.to) {
      return report_entry(witness, sample, index,
                          fmt::format("should be from {:#x} to {:#x}", truth.from, truth.to));
    }
    if (const std::string_view flaw = flaw_in_flags(entry, truth, facts.branches); !flaw.empty()) {
      return report_entry(witness, sample, index, flaw);
    }
  }
}

}  // namespace pmusim::checks
