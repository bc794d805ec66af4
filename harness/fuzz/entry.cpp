#include <cstdint>
#include <cstdlib>

#include "harness/fuzz/targets.h"
#include "harness/scenario/word_table.h"

// libFuzzer's entry point. PMUSIM_FUZZ_TARGET names the parser; an exception is a finding.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const pmusim::FuzzTarget target = [] {
    const char* name = std::getenv("PMUSIM_FUZZ_TARGET");
    return pmusim::require_word(pmusim::fuzz_targets(), {name != nullptr ? name : "scenario"},
                                "fuzz target");
  }();
  target.accepts({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
