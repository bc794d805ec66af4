#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

// Each call stands in the line that the tests name.
constexpr const char* kCarelessDriver = R"(#include <pmusim.h>
static long* volatile block;
long driver_init(void) { block = pmusim_alloc(200, 8); return 0; }
long driver_enable(struct pmusim_event* e) { pmusim_free(block); return 0; }
void driver_disable(struct pmusim_event* e) { block[20] = 1; }
void driver_reset(struct pmusim_event* e) { pmusim_free(block); block = 0; }
)";

class FreedMemory : public ProgramTest {
 protected:
  Words run_of(const std::string& steps) const {
    write("mine.c", kCarelessDriver);
    return {"run", write("s.yaml",
                         "cpu: zen4\ndriver: mine.c\nevents: {A: 'branches:u'}\nsteps: " + steps)};
  }
};

TEST_F(FreedMemory, ItsUseShowsWhereItWasAllocatedAndFreed) {
  EXPECT_THAT(unwrapped(pmusim(run_of("[]")).output),
              ContainsRegex("use of freed memory.* driver_disable \\([^ ]*mine.c:5\\) "
                            "the memory was allocated in: driver_init \\([^ ]*mine.c:3\\) "
                            "the memory was freed in: driver_enable \\([^ ]*mine.c:4\\)"));
}

TEST_F(FreedMemory, SoDoesASecondFree) {
  const json::value crash = violation_of(object(1, run_of("[{reset: A}]")), "no-crash");
  EXPECT_EQ(text_at(crash, "/message"), "double free");
  EXPECT_THAT(text_at(crash, "/allocated/0"), HasSubstr("mine.c:3"));
  EXPECT_THAT(text_at(crash, "/freed/0"), HasSubstr("mine.c:4"));
}

}  // namespace
}  // namespace pmusim
