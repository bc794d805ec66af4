#include "harness/machine/events/sample_values.h"

#include <asm/perf_regs.h>
#include <fmt/format.h>

#include <array>
#include <bit>

#include "model/core/bits.h"
#include "model/core/made_up_instruction.h"

namespace pmusim {
namespace {

using model::DataAccess;

class Comparison {
 public:
  Comparison(const SampleParts& sample, const perf_event_attr& attr)
      : sample_(sample), attr_(attr), ip_(sample.ip.value_or(0)) {}

  std::string of_interrupt(const record::EventFacts& facts) && {
    registers(sample_.user_registers, mask_if(PERF_SAMPLE_REGS_USER, attr_.sample_regs_user),
              PMUSIM_USER_REGISTER);
    registers(sample_.interrupted_registers, mask_if(PERF_SAMPLE_REGS_INTR, attr_.sample_regs_intr),
              PMUSIM_USER_REGISTER);
    if ((attr_.sample_type & PERF_SAMPLE_CALLCHAIN) != 0 && attr_.exclude_callchain_user == 0) {
      compare("the start of its call chain",
              sample_.call_chain.size() < 2 ? 0 : sample_.call_chain[1], ip_);
    }
    // The steps' page faults are on the instruction itself.
    const bool is_fault = facts.source == record::EventFacts::Source::software;
    compare("its data address", sample_.address,
            facts.is_breakpoint ? attr_.bp_addr
            : is_fault          ? ip_
                                : 0);
    return std::move(flaw_);
  }

  std::string of_pebs() && {
    const bool is_exact = (sample_.misc & PERF_RECORD_MISC_EXACT_IP) != 0;
    if (attr_.precise_ip >= 2) {
      compare("its flag for an exact address", is_exact ? 1 : 0, 1);
    }
    compare("its data address", sample_.address, model::data_address_of(is_exact ? ip_ : ip_ - 1));
    registers(sample_.interrupted_registers, mask_if(PERF_SAMPLE_REGS_INTR, attr_.sample_regs_intr),
              model::kRecordedRegister);
    return std::move(flaw_);
  }

  std::string of_ibs(bool samples_ops) && {
    constexpr unsigned kMissesOnly = 16;
    constexpr std::size_t kAddressRegister = 1;
    if ((attr_.sample_type & PERF_SAMPLE_RAW) != 0) {
      compare("the address in its raw data",
              sample_.raw.size() > kAddressRegister ? sample_.raw[kAddressRegister] : 0, ip_);
    }
    const DataAccess access =
        samples_ops ? model::access_sampled_at(ip_, model::has_bit(attr_.config, kMissesOnly),
                                               attr_.config1 / model::kIbsLatencyStep)
                    : DataAccess{};
    const bool is_access = access.kind != DataAccess::Kind::none;
    compare("its data address", sample_.address, is_access ? model::data_address_of(ip_) : 0);
    if (sample_.weight) {
      compare("its weight", static_cast<std::uint32_t>(*sample_.weight),
              access.kind == DataAccess::Kind::load ? access.latency : 0);
    }
    if (sample_.data_source) {
      data_source(std::bit_cast<perf_mem_data_src>(*sample_.data_source), access);
    }
    return std::move(flaw_);
  }

 private:
  void compare(std::string_view field, std::optional<std::uint64_t> found, std::uint64_t truth) {
    if (flaw_.empty() && found.value_or(truth) != truth) {
      flaw_ = fmt::format("gives {} as {:#x}, but it was {:#x}", field, *found, truth);
    }
  }

  std::uint64_t mask_if(std::uint64_t type, std::uint64_t mask) const {
    return (attr_.sample_type & type) != 0 ? mask : 0;
  }

  // A sample has them in perf's order, and they are made up from their encodings.
  void registers(SampleParts::Span values, std::uint64_t mask, std::uint64_t first) {
    constexpr std::array<unsigned, PERF_REG_X86_BP> kEncodings = {0, 3, 1, 2, 6, 7};
    compare("the number of its registers", values.size(), std::popcount(mask));
    for (const std::uint64_t value : values) {
      const unsigned number = std::countr_zero(mask);
      mask &= mask - 1;
      if (number < kEncodings.size()) {
        compare("a register", value, first + kEncodings[number]);
      } else if (number >= PERF_REG_X86_R8 && number <= PERF_REG_X86_R15) {
        compare("a register", value, first + 8 + number - PERF_REG_X86_R8);
      } else if (number == PERF_REG_X86_IP) {
        compare("its instruction pointer", value, ip_);
      }
    }
  }

  void data_source(perf_mem_data_src found, const DataAccess& access) {
    constexpr std::array<std::uint64_t, 3> kKinds = {PERF_MEM_OP_NA, PERF_MEM_OP_LOAD,
                                                     PERF_MEM_OP_STORE};
    constexpr std::array<std::uint64_t, 4> kCaches = {PERF_MEM_LVL_L1, PERF_MEM_LVL_L2,
                                                      PERF_MEM_LVL_L3, PERF_MEM_LVL_LOC_RAM};
    constexpr std::array<std::uint64_t, 4> kTlbs = {PERF_MEM_TLB_L1 | PERF_MEM_TLB_HIT,
                                                    PERF_MEM_TLB_L2 | PERF_MEM_TLB_HIT, 0,
                                                    PERF_MEM_TLB_L2 | PERF_MEM_TLB_MISS};
    compare("its kind of access", std::uint64_t{found.mem_op},
            kKinds.at(static_cast<unsigned>(access.kind)));
    if (access.kind != DataAccess::Kind::none) {
      // Before Zen 4, IBS cannot tell the L3 from another core's cache, and a sample names both.
      compare("its level of memory", found.mem_lvl & ~std::uint64_t{PERF_MEM_LVL_REM_CCE1},
              kCaches.at(static_cast<unsigned>(access.cache)) | PERF_MEM_LVL_HIT);
      compare("its level of TLB", std::uint64_t{found.mem_dtlb},
              kTlbs.at(static_cast<unsigned>(access.tlb)));
      compare("its lock", std::uint64_t{found.mem_lock},
              access.is_locked ? PERF_MEM_LOCK_LOCKED : PERF_MEM_LOCK_NA);
    }
  }

  const SampleParts& sample_;
  const perf_event_attr& attr_;
  std::uint64_t ip_;
  std::string flaw_;
};

}  // namespace

std::string wrong_value_in(const SampleParts& sample, const perf_event_attr& attr,
                           const record::EventFacts& facts, bool is_of_real_program) {
  const unsigned mode = sample.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  if (sample.ip.value_or(0) == 0 || facts.is_trace() || mode > PERF_RECORD_MISC_USER) {
    return {};
  }
  if (facts.is_ibs()) {
    return Comparison(sample, attr).of_ibs(facts.samples_ops);
  }
  if (is_of_real_program || mode != PERF_RECORD_MISC_USER) {
    return {};
  }
  return facts.precise_level > 0 && facts.is_hardware()
             ? Comparison(sample, attr).of_pebs()
             : Comparison(sample, attr).of_interrupt(facts);
}

}  // namespace pmusim
