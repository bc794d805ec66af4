#include "harness/support/forked_job.h"

#include <gtest/gtest.h>

#include <csignal>
#include <stdexcept>

namespace pmusim {
namespace {

std::string ending_of(const std::function<bool(const Descriptor&)>& work) {
  ForkedJob job(work);
  std::string received;
  while (job.is_running()) {
    job.receive(received);
  }
  return job.failure().value_or(received);
}

TEST(ForkedJob, GivesItsResultsOrHowItFailed) {
  const std::string results(1U << 20, 'x');
  EXPECT_EQ(ending_of([&](const Descriptor& pipe) { return pipe.write_all(results); }), results);
  EXPECT_EQ(ending_of([](const Descriptor&) { return false; }), "no answer");
  EXPECT_EQ(ending_of([](const Descriptor&) -> bool { throw std::runtime_error(""); }),
            "no answer");
  EXPECT_EQ(ending_of([](const Descriptor&) { return raise(SIGKILL) == 0; }), "Killed");
}

}  // namespace
}  // namespace pmusim
