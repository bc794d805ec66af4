#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "harness/cli/answer.h"
#include "harness/support/forked_job.h"

namespace pmusim::cli {

// Runs each task in a process of its own, since SystemC elaborates only once and an image has a
// fixed address. Answers are delivered in the order of submission.
class Workers {
 public:
  Workers(unsigned jobs, std::function<void(const Answer&)> deliver);

  void submit(const std::string& label, const std::function<Answer()>& task);
  void submit(Answer ready);
  void finish();

 private:
  struct Slot {
    std::string label;
    std::optional<ForkedJob> job;
    std::string received;
    std::optional<Answer> answer;
  };

  void wait_until_running(unsigned most);
  static void collect(Slot& slot);

  unsigned jobs_;
  std::function<void(const Answer&)> deliver_;
  std::deque<Slot> slots_;
};

// Runs one task so. The driver can then not take away this process's rights; see confinement.h.
Answer in_worker(const std::string& label, const std::function<Answer()>& task);

}  // namespace pmusim::cli
