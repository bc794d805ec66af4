#include "model/amd/ibs.h"

#include "model/core/selector.h"

namespace pmusim::model::amd {
namespace {

constexpr unsigned kFetchEnable = 48;
constexpr unsigned kFetchValid = 49;
constexpr unsigned kFetchComplete = 50;
constexpr unsigned kOpEnable = 17;
constexpr unsigned kOpValid = 18;
constexpr unsigned kOpCountsOps = 19;
constexpr unsigned kOpMissesOnly = 16;
constexpr unsigned kOpLatencyFilter = 63;
constexpr std::uint64_t kFetchCount = bits(31, 16);
constexpr std::uint64_t kOpCount = bits(58, 32);
constexpr std::uint64_t kFirstEntryOfTable = bit(8);  // valid, with an offset of 0

struct IbsRule {
  enum class Kind : std::uint8_t { zero, control, address, source, access, data_address, vector };

  Kind kind = Kind::zero;
  unsigned counter = kIbsOp;
};
using IbsKind = IbsRule::Kind;

struct alignas(unsigned) IbsFeatures {
  bool exists = false;
};

constexpr Field kFetchFields[] = {
    {"max", 15, 0},           {"count", 31, 16}, {"EN", kFetchEnable}, {"VAL", kFetchValid},
    {"COMP", kFetchComplete}, {"RAND_EN", 57},   {"L3MISSONLY", 59}};
constexpr Field kOpFields[] = {{"max", 15, 0},
                               {"L3MISSONLY", kOpMissesOnly},
                               {"EN", kOpEnable},
                               {"VAL", kOpValid},
                               {"CNT_CTL", kOpCountsOps},
                               {"max_ext", 26, 20},
                               {"count", 58, 32},
                               {"ldlat", 62, 59},
                               {"LDLAT_EN", kOpLatencyFilter}};

constexpr Msr<IbsFeatures, IbsRule> ibs(std::uint32_t offset, std::string_view names,
                                        std::string_view about, IbsRule rule = {},
                                        std::string (*fields)(const IbsFeatures&,
                                                              std::uint64_t) = nullptr) {
  return {.at = {0xc0011030 + offset},
          .names = names,
          .about = about,
          .fields = fields,
          .exists = [](const IbsFeatures& has, unsigned) { return has.exists; },
          .rule = rule};
}

// IBS_0 to IBS_11 are the names that a profile's storage gives these addresses.
constexpr Msr<IbsFeatures, IbsRule> kIbsEntries[] = {
    ibs(0, "IBS_FETCH_CTL MSR_AMD64_IBSFETCHCTL IBS_0", "Control of fetch sampling",
        {IbsKind::control, kIbsFetch}, by_name<kFetchFields>),
    ibs(1, "IBS_FETCH_LINADDR MSR_AMD64_IBSFETCHLINAD IBS_1", "The sampled fetch's address",
        {IbsKind::address, kIbsFetch}),
    ibs(2, "IBS_FETCH_PHYSADDR MSR_AMD64_IBSFETCHPHYSAD IBS_2",
        "Its physical address, which reads as 0"),
    ibs(3, "IBS_OP_CTL MSR_AMD64_IBSOPCTL IBS_3", "Control of op sampling", {IbsKind::control},
        by_name<kOpFields>),
    ibs(4, "IBS_OP_RIP MSR_AMD64_IBSOPRIP IBS_4", "The sampled op's address", {IbsKind::address}),
    ibs(5, "IBS_OP_DATA MSR_AMD64_IBSOPDATA IBS_5",
        "The sampled op's branch data, which reads as 0"),
    ibs(6, "IBS_OP_DATA2 MSR_AMD64_IBSOPDATA2 IBS_6", "Where the sampled op's data came from",
        {IbsKind::source}),
    ibs(7, "IBS_OP_DATA3 MSR_AMD64_IBSOPDATA3 IBS_7", "The sampled op's way through the caches",
        {IbsKind::access}),
    ibs(8, "IBS_DC_LINADDR MSR_AMD64_IBSDCLINAD IBS_8", "The sampled op's data address",
        {IbsKind::data_address}),
    ibs(9, "IBS_DC_PHYSADDR MSR_AMD64_IBSDCPHYSAD IBS_9", "Its physical address, which reads as 0"),
    ibs(10, "IBS_CTL MSR_AMD64_IBSCTL IBS_10", "Which extended APIC entry IBS interrupts through",
        {IbsKind::vector}),
    ibs(11, "IBS_BR_TARGET MSR_AMD64_IBSBRTARGET IBS_11",
        "The sampled branch's target, which reads as 0"),
    ibs(12, "IBS_FETCH_EXTD_CTL MSR_AMD64_ICIBSEXTDCTL",
        "The sampled fetch's TLB latency, which reads as 0"),
};

IbsFeatures ibs_features(const Profile& /*profile*/, const CoreType& type) {
  return {has_bit(listed_cpuid(type, 0x80000001)[2], 10)};
}

constexpr MsrTable<IbsFeatures, IbsRule> kIbsMsrs(kIbsEntries, ibs_features);

std::uint64_t count_bits(unsigned index) {
  return index == kIbsOp ? kOpCount : kFetchCount;
}

std::uint64_t maximum_of(unsigned index, std::uint64_t control) {
  return field(control, 15, 0) << 4 | (index == kIbsOp ? control & bits(26, 20) : 0);
}

}  // namespace

const MsrCatalog& ibs_msr_catalog() {
  return kIbsMsrs;
}

void Ibs::reset(const CoreType& type) {
  state = {.exists = ibs_features(*environment_.profile, type).exists,
           .has_wide_sources = has_bit(listed_cpuid(type, 0x8000001b)[0], 11)};
}

bool Ibs::has_register(std::uint32_t address) const {
  return state.exists && kIbsMsrs.find(address);
}

std::optional<unsigned> Ibs::counter_at(std::uint32_t address) const {
  const auto msr = kIbsMsrs.find(address);
  return state.exists && msr && msr->kind == IbsKind::control ? std::optional(msr->counter)
                                                              : std::nullopt;
}

std::uint64_t Ibs::running() const {
  const auto [fetch, op] = state.controls;
  return (field(fetch, kFetchValid, kFetchEnable) == 1 ? bit(kIbsFetch) : 0) |
         (field(op, kOpValid, kOpEnable) == 1 ? bit(kIbsOp) : 0);
}

// After a sample the fetch count stays at its maximum. The op count is back at the start.
std::uint64_t Ibs::control_with_count(unsigned index) const {
  const std::uint64_t control = state.controls[index - kIbsFetch];
  if ((control & count_bits(index)) != 0) {
    return control;
  }
  const std::uint64_t maximum = maximum_of(index, control);
  const std::uint64_t left = -core_.bank.value(index) & kCounterMask;
  const std::uint64_t count = left <= maximum ? maximum - left : maximum;
  return control | (index == kIbsFetch ? count >> 4 << 16 : count < maximum ? count << 32 : 0);
}

DataAccess Ibs::sampled_access() const {
  const std::uint64_t control = state.controls[kIbsOp - kIbsFetch];
  return access_sampled_at(state.addresses[kIbsOp - kIbsFetch], has_bit(control, kOpMissesOnly),
                           has_bit(control, kOpLatencyFilter) ? field(control, 62, 59) + 1 : 0);
}

std::uint64_t Ibs::op_data2() const {
  constexpr std::uint64_t kMemory = 3;
  const std::uint64_t local_cache = state.has_wide_sources ? 1 : 2;
  const DataAccess::Level level = sampled_access().cache;
  return level == DataAccess::Level::memory ? kMemory
         : level == DataAccess::Level::l3   ? local_cache
                                            : 0;
}

std::uint64_t Ibs::op_data3() const {
  using enum DataAccess::Level;
  constexpr std::uint64_t kAddressesAreValid = bits(18, 17);
  const DataAccess access = sampled_access();
  if (access.kind == DataAccess::Kind::none) {
    return 0;
  }
  return bit(access.kind == DataAccess::Kind::load ? 0 : 1) | (access.tlb > l1 ? bit(2) : 0) |
         (access.tlb > l2 ? bit(3) : 0) | (access.cache > l1 ? bit(7) : 0) |
         (access.is_locked ? bit(15) : 0) | kAddressesAreValid | (access.cache > l2 ? bit(20) : 0) |
         std::uint64_t{access.latency} << 32;
}

std::uint64_t Ibs::read(std::uint32_t address, bool is_debug) const {
  const auto msr = kIbsMsrs.find(address);
  switch (msr->kind) {
    case IbsKind::control:
      if (!is_debug) {
        core_.bank.observe(Observation::Kind::counter_read, msr->counter,
                           core_.bank.value(msr->counter));
      }
      return control_with_count(msr->counter);
    case IbsKind::address:
      return state.addresses[msr->counter - kIbsFetch];
    case IbsKind::source:
      return op_data2();
    case IbsKind::access:
      return op_data3();
    case IbsKind::data_address:
      return op_data3() != 0 ? data_address_of(state.addresses[kIbsOp - kIbsFetch]) : 0;
    default:
      return msr->kind == IbsKind::vector ? kFirstEntryOfTable : 0;
  }
}

void Ibs::write(std::uint32_t address, std::uint64_t value) {
  constexpr unsigned kCycles = 0;  // among the generic events
  constexpr unsigned kInstructions = 1;
  const std::optional<unsigned> index = counter_at(address);
  if (!index) {
    return;
  }
  const bool is_op = index == kIbsOp;
  const Profile& profile = *environment_.profile;
  const unsigned generic = is_op && !has_bit(value, kOpCountsOps) ? kCycles : kInstructions;
  const Signal signal =
      decode_selector(profile, Unit::core, profile.generic_events[generic].value_or(0)).signal;
  core_.bank.select(*index, {.signal = signal, .user = true, .kernel = true});
  const std::uint64_t maximum = maximum_of(*index, value);
  const std::uint64_t count = is_op ? field(value, 58, 32) : field(value, 31, 16) << 4;
  // The bank holds the distance to the maximum, so a count that is past it stays in the control.
  state.controls[*index - kIbsFetch] = count < maximum ? value & ~count_bits(*index) : value;
  core_.bank.write(*index, count < maximum ? count - maximum : kCounterMask);
}

void Ibs::take_samples(const CycleEffects& effects) {
  for (const unsigned index : SetBits(effects.wrapped & (bit(kIbsFetch) | bit(kIbsOp)))) {
    core_.bank.observe(Observation::Kind::overflow, index, 0, effects.ip);
    state.controls[index - kIbsFetch] &= ~count_bits(index);
    state.controls[index - kIbsFetch] |=
        index == kIbsOp ? bit(kOpValid) : bits(kFetchComplete, kFetchValid);
    state.addresses[index - kIbsFetch] = effects.ip;
    ++core_.ibs_requests;
  }
}

}  // namespace pmusim::model::amd
