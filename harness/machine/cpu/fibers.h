#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "model/core/types.h"

namespace pmusim {

// Step lists that are under way at the same time, each on a stack of its own. One runs at a time,
// until it waits, and the order is first come, first served.
class Fibers {
 public:
  using Id = unsigned;  // 0 is the scenario's own list, on the caller's stack

  struct World {
    // Advances to the given cycle or less, and returns the cycle that it reached.
    std::function<model::Cycle(model::Cycle)> pass_time;
    std::function<void()> throw_deadlock;  // every fiber waits for another
  };

  explicit Fibers(World world);
  ~Fibers();

  Id current() const { return current_; }
  bool is_alone() const { return live_ == 0; }

  // Runs `body` at once, and returns when it has ended or waits.
  void start(std::function<void()> body);
  Id add(std::function<void()> body);  // runs it after those that are ready

  // Returns after a wake().
  void wait();
  // The caller has been busy, so others look again before it waits for the first time.
  template <typename Condition>
  void wait_until(Condition condition) {
    for (bool is_first = true; !condition(); is_first = false) {
      if (is_first) {
        wake();
      }
      wait();
    }
  }
  void wake();
  void let_waiters_run();  // wakes them, and goes on when they wait again or end
  void give_way();         // to all that can run
  // Lets that fiber go on, and stands still until all others have ended, wait, or stall for it.
  void stall_for(Id fiber);
  bool is_waiting(Id fiber) const;

  // Lets time pass until the deadline or a rouse(); it may also return earlier.
  void sleep_until(model::Cycle deadline);
  void rouse(Id fiber);

  // Unwinds every fiber but the first, after a run has ended early.
  void abandon();

 private:
  struct Fiber;

  Id create(std::function<void()> body);
  void run_others();
  void run_until_first_is_ready();
  void let_time_pass();

  World world_;
  std::vector<std::unique_ptr<Fiber>> fibers_;
  std::vector<Id> unused_;
  std::deque<Id> ready_;
  std::vector<Id> waiting_;
  std::vector<Id> stalled_;
  std::set<std::pair<model::Cycle, Id>> sleeping_;
  std::exception_ptr failure_;
  Id current_ = 0;
  unsigned live_ = 0;
};

}  // namespace pmusim
