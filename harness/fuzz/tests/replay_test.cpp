#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>

#include "harness/fuzz/targets.h"
#include "harness/scenario/word_table.h"
#include "harness/support/files.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size);

namespace pmusim {
namespace {

namespace fs = std::filesystem;

bool target_accepts(const std::string& name, std::string_view bytes) {
  return require_word(fuzz_targets(), {name}, "target").accepts(bytes);
}

TEST(Fuzz, EachTargetReachesItsParser) {
  EXPECT_TRUE(target_accepts("events", "{cycles/period=5,name=x/,r81d0:upp}:S,cpu/event=1/"));
  EXPECT_FALSE(target_accepts("events", "{cycles"));
  EXPECT_TRUE(target_accepts("anchor", "{in: f, before: wrmsr PMC0, hit: 2}"));
  EXPECT_FALSE(target_accepts("anchor", "{in: f}"));
  EXPECT_FALSE(target_accepts("scenario", "cpu: zen4"));
  EXPECT_EQ(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>("["), 1), 0);
}

TEST(Fuzz, EverySeedIsAccepted) {
  for (const auto& file : fs::recursive_directory_iterator(PMUSIM_SOURCE_DIR "/scenarios")) {
    if (file.path().extension() == ".yaml") {
      EXPECT_TRUE(target_accepts("scenario", read_file(file))) << file;
    }
  }
}

// Each file in found/TARGET/ once broke a promise.
TEST(Fuzz, NothingThatItFoundComesBack) {
  unsigned replayed = 0;
  for (const auto& file :
       fs::recursive_directory_iterator(PMUSIM_SOURCE_DIR "/harness/fuzz/tests/found")) {
    if (file.is_regular_file()) {
      EXPECT_NO_THROW(target_accepts(file.path().parent_path().filename(), read_file(file)))
          << file;
      ++replayed;
    }
  }
  EXPECT_GT(replayed, 0U);
}

}  // namespace
}  // namespace pmusim
