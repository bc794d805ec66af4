#include "harness/programs/exec/identity.h"

namespace pmusim::exec {
namespace {

constexpr std::uint32_t kExtended = 0x80000000;
constexpr std::uint32_t kFirstOfBrand = 0x80000002;

struct SimulatedBits {
  std::uint32_t leaf;
  CpuidWords mask;
};

// In these leaves only such bits are the simulated processor's. In any other, all are.
constexpr SimulatedBits kMixedLeaves[] = {
    {1, {~0U, 0xffff0000, 1U << 2 | 1U << 4 | 1U << 15 | 1U << 30, 1U << 21}},  // DS, PDCM, RDRAND
    {2, {}},
    {4, {}},
    {7, {0, 1U << 18, 0, 1U << 15 | 1U << 19}},  // RDSEED, hybrid, architectural LBRs
    {0xd, {}},
    {kExtended + 1,
     {~0U, 0, 1U << 10 | 1U << 22 | 1U << 23 | 1U << 24 | 1U << 28, 0}},  // IBS, counters
    {kExtended + 5, {}},
    {kExtended + 6, {}},
    {kExtended + 7, {}},
    {kExtended + 8, {0, 1U << 31, ~0U, 0}},  // BRS
};

}  // namespace

CpuidWords simulated_cpuid(RemoteMachine& machine, std::uint32_t leaf, std::uint32_t subleaf) {
  // It changes nothing, so the machine need not hear of the work before it.
  const capi::Words words = machine.connection().ask(capi::Request::cpuid, {leaf, subleaf}).words;
  CpuidWords own{};
  std::copy_n(words.begin(), own.size(), own.begin());
  return own;
}

CpuidWords cpuid_for_program(RemoteMachine& machine, const std::string& name, std::uint32_t leaf,
                             std::uint32_t subleaf, CpuidWords valgrinds) {
  if (leaf - kFirstOfBrand < 3) {
    std::string brand = "pmusim " + name;
    brand.resize(3 * sizeof(CpuidWords) - 1);
    return value_in<CpuidWords>(brand.substr((leaf - kFirstOfBrand) * sizeof(CpuidWords)));
  }
  CpuidWords words = simulated_cpuid(machine, leaf, subleaf);
  // These two would make a run differ from the next.
  words[2] &= leaf == 1 ? ~(1U << 30) : ~0U;
  words[1] &= leaf == 7 ? ~(1U << 18) : ~0U;
  for (const auto& [mixed, mask] : kMixedLeaves) {
    for (unsigned i = 0; mixed == leaf && i < words.size(); ++i) {
      words[i] = (words[i] & mask[i]) | (valgrinds[i] & ~mask[i]);
    }
  }
  return words;
}

}  // namespace pmusim::exec
