#include <gmock/gmock.h>

#include "model/intel/record_fields.h"
#include "model/platform/register_fields.h"
#include "model/tests/bench.h"

namespace pmusim::model {
namespace {

class NamedFields : public BenchTest {
 protected:
  std::string of(const char* cpu, std::uint32_t address, std::uint64_t value) {
    power_on(cpu);
    return msr_fields(profile, 0, address, value);
  }
};

TEST_F(NamedFields, OfRegisters) {
  EXPECT_EQ(of("lunarlake", msr::kFixedCtrl, 0x1'0000'03'0b),
            "FIXED0=OS|USR|PMI|ADAPTIVE FIXED2=OS|USR");
  EXPECT_EQ(of("lunarlake", msr::kStatus, bit(62) | bit(50) | 0b1101),
            "PMC0 PMC2-3 BUFFER_OVF other=0x4000000000000");
  EXPECT_EQ(of("skylake-x", msr::kPebsEnable, bit(33) | bit(1)), "PMC1 LOAD_LATENCY1");
  EXPECT_EQ(of("icelake-x", msr::kPebsEnable, bit(33) | bit(1)), "PMC1 FIXED1");
  EXPECT_EQ(of("zen4", 0xc0010230, bit(47) | bit(22) | 0xff04),
            "event=0x4 umask=0xff EN EN_ALL_CORES");
  EXPECT_EQ(of("zen4", 0xc8d, 5ULL << 32 | 2), "event=0x2 rmid=0x5");
  EXPECT_EQ(of("zen4", 0x1234, 1), "");
}

TEST_F(NamedFields, OfARecordWithEveryGroup) {
  set_up_buffer(0x4000, 0x3000);
  wrmsr(msr::kDataCfg, 0x3f | 1 << 24 | 0b101ULL << 32 | 0b1000ULL << 48);
  wrmsr(msr::kFixed + 3, 60);
  wrmsr(msr::kMetrics, 0xff);
  program(2, kLoads | kOn, 40);
  program_pebs(0, kLoads | kOn | kAdaptive, 2);
  count(kLoads, 3);
  ASSERT_EQ(seen(Kind::pebs_stored, &Observation::value), Words{kBufferAddress});
  const std::size_t size = intel::record_bytes(6, words(kBufferAddress, 1)[0]);
  EXPECT_THAT(
      intel::record_fields(6, words(kBufferAddress, size / 8)),
      testing::EndsWith(
          "xmms=16 lbrs=2 counters=[PMC0=1 PMC2=43 FIXED3=60] slots=60 metrics=[retiring=0xff]"));
}

}  // namespace
}  // namespace pmusim::model
