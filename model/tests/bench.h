#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <vector>

#include "harness/scenario/profile/profile_loader.h"
#include "model/core/bits.h"
#include "model/platform/platform.h"

namespace pmusim::model {

using Kind = Observation::Kind;
using Kinds = std::vector<Kind>;
using Words = std::vector<std::uint64_t>;

// Fields of a select register.
inline constexpr std::uint64_t kUser = bit(16);
inline constexpr std::uint64_t kKernel = bit(17);
inline constexpr std::uint64_t kEdge = bit(18);
inline constexpr std::uint64_t kInt = bit(20);
inline constexpr std::uint64_t kAnyThread = bit(21);
inline constexpr std::uint64_t kEnable = bit(22);
inline constexpr std::uint64_t kInvert = bit(23);
inline constexpr std::uint64_t kAdaptive = bit(34);
inline constexpr std::uint64_t kOn = kEnable | kUser;
constexpr std::uint64_t count_mask(std::uint64_t mask) {
  return mask << 24;
}

inline constexpr std::uint32_t kInstructions = 0xc0;
inline constexpr std::uint32_t kBranches = 0xc4;
inline constexpr std::uint32_t kLoads = 0x81d0;

// The addresses are spelt out again here, so that a slip in the model's own shows.
namespace msr {
inline constexpr std::uint32_t kPmc = 0xc1;
inline constexpr std::uint32_t kSelect = 0x186;
inline constexpr std::uint32_t kDebugCtl = 0x1d9;
inline constexpr std::uint32_t kFixed = 0x309;
inline constexpr std::uint32_t kMetrics = 0x329;
inline constexpr std::uint32_t kFixedCtrl = 0x38d;
inline constexpr std::uint32_t kStatus = 0x38e;
inline constexpr std::uint32_t kGlobalCtrl = 0x38f;
inline constexpr std::uint32_t kStatusReset = 0x390;
inline constexpr std::uint32_t kStatusSet = 0x391;
inline constexpr std::uint32_t kPebsEnable = 0x3f1;
inline constexpr std::uint32_t kDataCfg = 0x3f2;
inline constexpr std::uint32_t kPebsBase = 0x3f4;
inline constexpr std::uint32_t kPebsIndex = 0x3f5;
inline constexpr std::uint32_t kCfgB = 0x1902;
inline constexpr std::uint32_t kCfgC = 0x1903;
inline constexpr std::uint32_t kWidePmc = 0x4c1;
inline constexpr std::uint32_t kDsArea = 0x600;
inline constexpr std::uint32_t kQmSelect = 0xc8d;
inline constexpr std::uint32_t kQmCounter = 0xc8e;
inline constexpr std::uint32_t kAssociation = 0xc8f;
inline constexpr std::uint32_t kAmdStatus = 0xc0000300;
inline constexpr std::uint32_t kAmdGlobalCtl = 0xc0000301;
inline constexpr std::uint32_t kAmdStatusClear = 0xc0000302;
inline constexpr std::uint32_t kAmdStatusSet = 0xc0000303;
inline constexpr std::uint32_t kAmdSelect = 0xc0010200;
inline constexpr std::uint32_t kAmdCounter = 0xc0010201;
inline constexpr std::uint32_t kL3Select = 0xc0010230;
inline constexpr std::uint32_t kFabricSelect = 0xc0010240;
inline constexpr std::uint32_t kUmcSelect = 0xc0010800;
}  // namespace msr

// Without precise distribution on counters 0 and 1, so that a wrap there only arms PEBS.
inline constexpr const char* kImpreciseLunarLake =
    "{base: lunarlake, precise-counters: 0x1_00000000}";

inline constexpr std::uint32_t kLvtpc = 0x340;
inline constexpr std::uint32_t kLvtNmi = 0x400;
inline constexpr std::uint32_t kLvtMasked = 0x10000;

inline constexpr std::uint64_t kDsAddress = 0x1000;
inline constexpr std::uint64_t kIndexAddress = kDsAddress + 0x28;
inline constexpr std::uint64_t kBufferAddress = 0x2000;
inline constexpr std::uint64_t kWorkIp = 0x400000;

constexpr std::uint64_t minus(std::uint64_t period) {
  return bit(48) - period;
}

inline Rate rate(std::uint32_t code, std::uint64_t numerator = 1, std::uint64_t denominator = 1,
                 Unit unit = Unit::core) {
  return {{unit, code}, numerator, denominator};
}

inline Work work(Cycle cycles, std::initializer_list<Rate> rates, Ring ring = Ring::user) {
  Work result{.ring = ring, .cycles = cycles, .ip = kWorkIp};
  for (const Rate& each : rates) {
    result.rates.at(result.rate_count++) = each;
  }
  return result;
}

// The process's one Platform, with memory and a log, and no driver.
class Bench : public Memory, public Observer {
 public:
  static Platform& shared_platform() {
    static Platform instance(192);
    return instance;
  }

  // `cpu` is written as in a scenario.
  void power_on(const std::string& cpu, unsigned cpus = 1, bool tick_every_cycle = false) {
    if (cpu != loaded_) {
      profile = load_profile(parse_document(cpu, "cpu"), ".");
      loaded_ = cpu;
    }
    memory.assign(0x8000, 0);
    log.clear();
    platform.power_on(
        {&profile, std::vector<unsigned>(cpus, core_type), choices, tick_every_cycle, this, this});
    for (unsigned each = 0; each < cpus; ++each) {
      platform.write_apic(each, kLvtpc, kLvtNmi);
    }
  }

  void choose(const std::string& name, const std::string& value) {
    set_choice(choices, {{name}, {value}});
    platform.set_choices(choices);
  }

  void wrmsr(std::uint32_t address, std::uint64_t value, unsigned cpu = 0) {
    EXPECT_TRUE(platform.write_msr(cpu, address, value)) << std::hex << address;
  }
  std::uint64_t rdmsr(std::uint32_t address, unsigned cpu = 0) {
    return platform.read_msr(cpu, address).value();
  }

  void program(unsigned index, std::uint64_t select, std::uint64_t value, unsigned cpu = 0) {
    const bool intel = profile.vendor == Vendor::intel;
    wrmsr(intel ? msr::kWidePmc + index : msr::kAmdCounter + 2 * index, value, cpu);
    wrmsr(intel ? msr::kSelect + index : msr::kAmdSelect + 2 * index, select, cpu);
  }

  void set_up_buffer(std::uint64_t size, std::uint64_t threshold, unsigned cpu = 0) {
    put(kDsAddress + 0x20, kBufferAddress);
    put(kIndexAddress, kBufferAddress);
    put(kDsAddress + 0x30, kBufferAddress + size);
    put(kDsAddress + 0x38, kBufferAddress + threshold);
    wrmsr(msr::kDsArea, kDsAddress, cpu);
  }

  // With auto-reload.
  void program_pebs(unsigned index, std::uint64_t select, std::uint64_t period, unsigned cpu = 0) {
    put(kDsAddress + 0x40 + 8 * index, minus(period));
    program(index, select, minus(period), cpu);
    wrmsr(msr::kPebsEnable, rdmsr(msr::kPebsEnable, cpu) | bit(index), cpu);
  }

  void idle(Cycle cycles) { platform.advance_to(platform.now() + cycles); }
  void run(const Work& piece, unsigned cpu = 0) {
    platform.start_work(cpu, piece);
    idle(piece.cycles);
  }
  void count(std::uint32_t code, Cycle occurrences) { run(work(occurrences, {rate(code)})); }

  void put(std::uint64_t address, std::uint64_t word) { write(address, &word, sizeof word); }
  Words words(std::uint64_t address, std::size_t length) {
    Words result(length);
    EXPECT_TRUE(read(address, result.data(), 8 * length));
    return result;
  }
  std::uint64_t bytes_buffered() { return words(kIndexAddress, 1)[0] - kBufferAddress; }

  Kinds kinds() const {
    Kinds result;
    for (const Observation& observation : log) {
      result.push_back(observation.kind);
    }
    return result;
  }

  // One member of each observation of a kind.
  Words seen(Kind kind, std::uint64_t Observation::*member = &Observation::cycle) const {
    Words result;
    for (const Observation& observation : log) {
      if (observation.kind == kind) {
        result.push_back(observation.*member);
      }
    }
    return result;
  }

  bool read(std::uint64_t address, void* data, std::size_t size) override {
    return is_mapped(address, size) && std::memcpy(data, &memory[address], size) != nullptr;
  }
  bool write(std::uint64_t address, const void* data, std::size_t size) override {
    return is_mapped(address, size) && std::memcpy(&memory[address], data, size) != nullptr;
  }
  void observe(const Observation& observation) override { log.push_back(observation); }

  Platform& platform = shared_platform();
  Profile profile;
  unsigned core_type = 0;
  Choices choices;
  std::vector<std::uint8_t> memory;
  std::vector<Observation> log;

 private:
  bool is_mapped(std::uint64_t address, std::size_t size) const {
    return address >= kDsAddress && address < memory.size() && size <= memory.size() - address;
  }

  std::string loaded_;
};

class BenchTest : public testing::Test, public Bench {
 protected:
  BenchTest() { power_on(kImpreciseLunarLake); }
};

}  // namespace pmusim::model
