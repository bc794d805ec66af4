#pragma once

#include <sys/mman.h>

#include <chrono>
#include <deque>
#include <functional>
#include <new>
#include <optional>
#include <string>

#include "harness/support/forked_job.h"

namespace pmusim {

// A value that stays common to the processes that are forked after it is made.
template <typename Value>
class Shared {
 public:
  Shared()
      : memory_(mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
                     0)) {
    if (memory_ == MAP_FAILED) {
      throw std::bad_alloc();
    }
    new (memory_) Value();
  }
  ~Shared() { munmap(memory_, sizeof(Value)); }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  Value* operator->() const { return static_cast<Value*>(memory_); }
  Value& operator*() const { return *operator->(); }

 private:
  void* memory_;
};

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

// While it lives, the first SIGINT or SIGTERM only sets a flag, so that a search can end in order.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  static bool has_come();
};

}  // namespace pmusim
