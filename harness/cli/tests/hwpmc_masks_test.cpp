// docs/hwpmc.md rests on this: the simulator cannot tell memory orders apart, but nor can the CPU
// where they compile to the same instructions.
#include <map>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

std::map<std::string, std::string> compiled_mask_functions() {
  const std::string assembly =
      run_command({.arguments = {"gcc", "-O2", "-S", "-fno-ipa-icf", "-Iinclude", "-Ic/kit", "-o",
                                 "-", "hwpmc/masks.c"},
                   .directory = PMUSIM_SOURCE_DIR "/harness/drivers"})
          .output;
  std::map<std::string, std::string> functions;
  std::string name;
  for (const std::string_view line : split(assembly, '\n')) {
    if (trimmed(line).starts_with('.')) {
      continue;
    }
    if (line.ends_with(':')) {
      name = line.substr(0, line.size() - 1);
    } else {
      functions[name] += line;
    }
  }
  return functions;
}

TEST(HwpmcMasks, AcquireAndSeqCstAreTheSameInstructions) {
  const std::map<std::string, std::string> functions = compiled_mask_functions();
  for (const std::string operation : {"load", "set", "clear", "take"}) {
    EXPECT_EQ(functions.at("acquire_" + operation), functions.at("seq_cst_" + operation));
  }
  EXPECT_THAT(functions.at("acquire_set"), testing::HasSubstr("lock"));
  EXPECT_NE(functions.at("plain_set"), functions.at("acquire_set"));
}

}  // namespace
}  // namespace pmusim
