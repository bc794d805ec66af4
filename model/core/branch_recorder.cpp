#include "model/core/branch_recorder.h"

#include "model/core/common_bits.h"
#include "model/core/selector.h"

namespace pmusim::model {
namespace {

constexpr std::uint32_t kRingSelect = 0x1c8;
constexpr std::uint32_t kRingTop = 0x1c9;
constexpr std::array<std::uint32_t, 3> kRingRows = {0x680, 0x6c0, 0xdc0};
constexpr std::uint32_t kArchControl = 0x14ce;
constexpr std::uint32_t kArchDepthRegister = 0x14cf;
constexpr std::array<std::uint32_t, 3> kArchRows = {0x1500, 0x1600, 0x1200};
constexpr std::uint32_t kAmdSelect = 0xc000010e;
constexpr std::uint32_t kAmdControl = 0xc000010f;
constexpr std::uint32_t kAmdPairs = 0xc0010300;

// By BranchKind: the bit of LBR_SELECT that suppresses it, and that of LBR_CTL that allows it.
constexpr std::array<unsigned, 6> kSuppressing = {2, 6, 7, 4, 3, 5};
constexpr std::array<unsigned, 6> kAllowing = {16, 18, 17, 20, 19, 21};

unsigned count_at(const Profile& profile, std::uint32_t first) {
  const auto range = std::ranges::find(profile.storage, first, &StorageRange::first);
  return range != profile.storage.end() ? range->count : 0;
}

}  // namespace

bool has_branch_sampling(const Profile& profile) {
  return profile.vendor == Vendor::amd &&
         has_bit(listed_cpuid(profile.core_types.front(), 0x80000008)[1], 31);
}

BranchRecorder::BranchRecorder(const Profile& profile, const CoreType& type) {
  constexpr unsigned kBranches = 4;  // among the generic events
  if (const std::optional<std::uint64_t> event = profile.generic_events[kBranches]) {
    signal_ = decode_selector(profile, Unit::core, *event).signal;
  }
  if (has_branch_sampling(profile)) {
    style_ = Style::sampling;
    depth_ = count_at(profile, kAmdPairs) / 2;
    signal_ = decode_selector(profile, Unit::core, kTakenBranches).signal;
  } else if (profile.vendor == Vendor::amd) {
    style_ = Style::amd;
    depth_ = has_bit(listed_cpuid(type, 0x80000022)[0], 1) ? count_at(profile, kAmdPairs) / 2 : 0;
  } else if (has_bit(listed_cpuid(type, 7)[3], 19)) {
    style_ = Style::architectural;
    depth_ = count_at(profile, kArchRows[0]);
  } else {
    style_ = Style::ring;
    depth_ = count_at(profile, kRingRows[0]);
    has_info_ = field(type.perf_capabilities, 5, 0) >= 5;
  }
  style_ = depth_ != 0 ? style_ : Style::none;
}

void BranchRecorder::follow_controls(const CounterBank& bank, const Storage& storage,
                                     bool is_frozen) {
  const auto value = [&](std::uint32_t address) { return storage.read(address).value_or(0); };
  const bool is_architectural = style_ == Style::architectural;
  const bool was_on = is_on_;
  is_on_ = style_ != Style::none && style_ != Style::sampling && !is_frozen &&
           (is_architectural       ? has_bit(value(kArchControl), 0)
            : style_ == Style::amd ? has_bit(value(kAmdControl), 6)
                                   : has_bit(value(kDebugCtl), kLbrsOn));
  if (!is_on_) {
    return;
  }
  recorded_ = was_on ? recorded_ : trail(bank).end;
  const std::uint64_t filter = value(is_architectural       ? kArchControl
                                     : style_ == Style::amd ? kAmdSelect
                                                            : kRingSelect);
  is_call_stack_ = style_ != Style::amd && has_bit(filter, is_architectural ? 3 : 9);
  rings_ = is_architectural ? field(filter, 2, 1) : field(~filter, 1, 0);
  kinds_ = 0;
  for (unsigned kind = 0; kind < kAllowing.size(); ++kind) {
    kinds_ = with_bit(
        kinds_, kind,
        is_architectural ? has_bit(filter, kAllowing[kind]) : !has_bit(filter, kSuppressing[kind]));
  }
}

void BranchRecorder::note_write(std::uint32_t address, Storage& storage) const {
  if (address == kArchDepthRegister && style_ == Style::architectural) {
    for (unsigned position = 0; position < depth_; ++position) {
      put(storage, position, {});
    }
  }
}

BranchTrail BranchRecorder::trail(const CounterBank& bank) const {
  const Work& work = bank.work();
  BranchTrail trail{.stream = work.branches, .ring = work.ring, .depth = depth_};
  if (work.branches.code != 0) {
    trail.begin = work.branches.first;
    trail.end = trail.begin + static_cast<std::uint64_t>(
                                  pace_in(work).over(work.phase, bank.cycles_worked(bank.now())));
  }
  return trail;
}

Cycle BranchRecorder::cycle_after(const CounterBank& bank, std::uint64_t branches) const {
  const Work& work = bank.work();
  const Cycle left = bank.has_work() ? bank.work_end() - bank.now() : 0;
  const Cycle cycles =
      work.branches.code != 0 && left != 0
          ? pace_in(work).cycles_to_add(branches, work.phase + bank.cycles_worked(bank.now()), left)
          : kNever;
  return cycles != kNever ? bank.now() + cycles : kNever;
}

// A real program is stopped wherever the records matter, so its branches need no times.
void BranchRecorder::start_work(const CounterBank& bank, Storage& storage) {
  recorded_ = trail(bank).begin;
  const std::span<const Branch> real = bank.work().branches.real;
  const auto is_wanted = [this](const Branch& branch) {
    return has_bit(kinds_, static_cast<unsigned>(branch.kind));
  };
  // Older ones would only be overwritten. Only whole turns of a ring leave its top where it was.
  const unsigned needed =
      depth_ + (style_ == Style::ring ? std::ranges::count_if(real, is_wanted) % depth_ : 0);
  std::size_t first = is_call_stack_ ? 0 : real.size();
  for (unsigned kept = 0; first > 0 && kept < needed;) {
    kept += is_wanted(real[--first]) ? 1 : 0;
  }
  for (const Branch& branch : real.subspan(first)) {
    record(branch, bank.work().ring, storage);
  }
}

void BranchRecorder::catch_up(const CounterBank& bank, Storage& storage) {
  // So many leave the top of the stack where it was, and overwrite every record.
  const std::uint64_t stride = BranchStream::kRound * depth_;
  const BranchTrail taken = trail(bank);
  for (; recorded_ < taken.end; ++recorded_) {
    if (recorded_ >= BranchStream::kOutermostCalls && taken.end - recorded_ > 2 * stride) {
      recorded_ += ((taken.end - recorded_) / stride - 1) * stride;
    }
    record(taken.stream.numbered(recorded_), taken.ring, storage);
  }
}

unsigned BranchRecorder::depth(const Storage& storage) const {
  return style_ == Style::architectural
             ? std::clamp<unsigned>(storage.read(kArchDepthRegister).value_or(0), 1, depth_)
             : depth_;
}

// An address of 0 is that of no register.
std::array<std::uint32_t, 3> BranchRecorder::addresses(unsigned position) const {
  if (style_ == Style::amd) {
    return {kAmdPairs + 2 * position, kAmdPairs + 2 * position + 1, 0};
  }
  const std::array<std::uint32_t, 3>& rows = style_ == Style::ring ? kRingRows : kArchRows;
  return {rows[0] + position, rows[1] + position, rows[2] + position};
}

std::array<std::uint64_t, 3> BranchRecorder::encoded(const Branch& branch) const {
  const std::uint64_t mispredicted = branch.is_mispredicted ? bit(63) : 0;
  if (style_ == Style::amd) {
    // The target says that the record is valid, and not speculative.
    return {field(branch.from, 62, 0) | mispredicted, field(branch.to, 60, 0) | bit(63), 0};
  }
  if (style_ == Style::architectural) {
    return {branch.from, branch.to, mispredicted | static_cast<std::uint64_t>(branch.kind) << 56};
  }
  return {has_info_ ? branch.from : field(branch.from, 60, 0) | mispredicted, branch.to,
          mispredicted};
}

void BranchRecorder::put(Storage& storage, unsigned position,
                         const std::array<std::uint64_t, 3>& words) const {
  for (unsigned word = 0; word < words.size(); ++word) {
    storage.write(addresses(position)[word], words[word]);
  }
}

std::array<std::uint64_t, 3> BranchRecorder::entry(const Storage& storage, unsigned age) const {
  std::array<std::uint64_t, 3> words{};
  if (age < depth(storage)) {
    const unsigned position =
        style_ == Style::ring ? (storage.read(kRingTop).value_or(0) + depth_ - age) % depth_ : age;
    for (unsigned word = 0; word < words.size(); ++word) {
      words[word] = storage.read(addresses(position)[word]).value_or(0);
    }
  }
  return words;
}

void BranchRecorder::record(const Branch& branch, Ring ring, Storage& storage) const {
  if (!has_bit(rings_, static_cast<unsigned>(ring)) ||
      !has_bit(kinds_, static_cast<unsigned>(branch.kind))) {
    return;
  }
  const bool pops = is_call_stack_ && branch.kind == BranchKind::ret;
  const unsigned count = depth(storage);
  if (style_ == Style::ring) {
    const unsigned top = storage.read(kRingTop).value_or(0) % count;
    const unsigned next = (top + (pops ? count - 1 : 1)) % count;
    storage.write(kRingTop, next);
    put(storage, pops ? top : next, pops ? std::array<std::uint64_t, 3>{} : encoded(branch));
    return;
  }
  // AMD's records lie in one row of pairs, and Intel's in three rows.
  const unsigned width = style_ == Style::amd ? 2 : 1;
  for (const std::uint32_t first : style_ == Style::amd
                                       ? std::span(&kAmdPairs, 1)
                                       : std::span(kArchRows.data(), kArchRows.size())) {
    const std::span<std::uint64_t> row = storage.row(first, count * width);
    pops ? std::shift_left(row.begin(), row.end(), width)
         : std::shift_right(row.begin(), row.end(), width);
  }
  put(storage, pops ? count - 1 : 0, pops ? std::array<std::uint64_t, 3>{} : encoded(branch));
}

}  // namespace pmusim::model
