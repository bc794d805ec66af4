#pragma once

#include <sys/mman.h>

#include <chrono>
#include <deque>
#include <functional>
#include <new>
#include <optional>
#include <string>

#include "harness/run/interruption.h"
#include "harness/run/shared_value.h"
#include "harness/support/forked_job.h"

namespace pmusim {

// Copies of this process that do the same job, and tell it their results a line at a time.
// Those that are left die with the object.
class Crew {
 public:
  using Send = std::function<void(const std::string& line)>;

  Crew(unsigned size, const std::function<void(unsigned member, const Send& send)>& job);

  // Delivers what arrives within that time, or less. False once all have ended.
  bool listen(std::chrono::milliseconds time, const std::function<void(std::string_view)>& deliver);
  // How a member ended that did not finish its job, such as "Killed".
  const std::optional<std::string>& casualty() const { return casualty_; }

 private:
  struct Member {
    explicit Member(const std::function<bool(const Descriptor&)>& work) : job(work) {}

    ForkedJob job;
    std::string unread;
  };

  std::deque<Member> members_;
  std::optional<std::string> casualty_;
};

}  // namespace pmusim
