#include "harness/machine/cpu/fibers.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

namespace pmusim {

namespace context = boost::context;

// Its stack is kept for the next fiber, since a search starts some in every schedule.
struct Fibers::Fiber {
  class Stack {
   public:
    Stack() = default;
    ~Stack() {
      if (memory_.sp != nullptr) {
        allocator_.deallocate(memory_);
      }
    }
    Stack(const Stack&) = delete;
    Stack& operator=(const Stack&) = delete;

    context::stack_context get() {
      memory_ = memory_.sp != nullptr ? memory_ : allocator_.allocate();
      return memory_;
    }

   private:
    context::protected_fixedsize_stack allocator_{std::size_t{1} << 20};
    context::stack_context memory_;
  };
  // A Boost stack allocator that hands out that stack, and leaves it allocated.
  struct Lender {
    Stack* stack;
    context::stack_context allocate() const { return stack->get(); }
    void deallocate(context::stack_context& /*memory*/) const {}
  };

  Stack stack;
  context::fiber self;
  context::fiber scheduler;
  model::Cycle deadline = 0;
};

Fibers::Fibers(World world) : world_(std::move(world)) {
  fibers_.push_back(std::make_unique<Fiber>());
}

Fibers::~Fibers() {
  abandon();
}

Fibers::Id Fibers::create(std::function<void()> body) {
  if (unused_.empty()) {
    unused_.push_back(fibers_.size());
    fibers_.push_back(std::make_unique<Fiber>());
  }
  const Id id = unused_.back();
  unused_.pop_back();
  ++live_;
  Fiber* fiber = fibers_[id].get();
  fiber->self =
      context::fiber(std::allocator_arg, Fiber::Lender{&fiber->stack},
                     [this, id, fiber, run = std::move(body)](context::fiber&& scheduler) {
                       fiber->scheduler = std::move(scheduler);
                       try {
                         run();
                       } catch (const context::detail::forced_unwind&) {
                         throw;
                       } catch (...) {
                         failure_ = std::current_exception();
                       }
                       --live_;
                       unused_.push_back(id);
                       wake();
                       return std::move(fiber->scheduler);
                     });
  return id;
}

void Fibers::start(std::function<void()> body) {
  const Id id = create(std::move(body));
  ready_.push_front(current_);
  ready_.push_front(id);
  run_others();
}

Fibers::Id Fibers::add(std::function<void()> body) {
  return ready_.emplace_back(create(std::move(body)));
}

void Fibers::wait() {
  waiting_.push_back(current_);
  run_others();
}

void Fibers::wake() {
  ready_.insert(ready_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
}

void Fibers::let_waiters_run() {
  if (!waiting_.empty()) {
    ready_.push_front(current_);
    ready_.insert(ready_.begin(), waiting_.begin(), waiting_.end());
    waiting_.clear();
    run_others();
  }
}

void Fibers::give_way() {
  if (!is_alone()) {
    wake();
    ready_.insert(ready_.end(), stalled_.rbegin(), stalled_.rend());
    stalled_.clear();
    ready_.push_back(current_);
    run_others();
  }
}

void Fibers::stall_for(Id fiber) {
  if (std::erase(ready_, fiber) + std::erase(stalled_, fiber) > 0) {
    ready_.push_front(fiber);
  }
  stalled_.push_back(current_);
  run_others();
}

bool Fibers::is_waiting(Id fiber) const {
  return std::ranges::count(waiting_, fiber) != 0;
}

void Fibers::sleep_until(model::Cycle deadline) {
  if (is_alone()) {
    world_.pass_time(deadline);
    return;
  }
  wake();
  fibers_[current_]->deadline = deadline;
  sleeping_.emplace(deadline, current_);
  run_others();
}

void Fibers::rouse(Id fiber) {
  if (!sleeping_.empty() && sleeping_.erase({fibers_[fiber]->deadline, fiber}) != 0) {
    ready_.push_back(fiber);
  }
}

void Fibers::run_others() {
  if (current_ == 0) {
    run_until_first_is_ready();
  } else {
    Fiber& fiber = *fibers_[current_];
    fiber.scheduler = std::move(fiber.scheduler).resume();
  }
}

void Fibers::run_until_first_is_ready() {
  while (true) {
    if (ready_.empty() && sleeping_.empty() && !stalled_.empty()) {
      ready_.push_back(stalled_.back());
      stalled_.pop_back();
    }
    while (ready_.empty()) {
      let_time_pass();
    }
    current_ = ready_.front();
    ready_.pop_front();
    if (current_ == 0) {
      return;
    }
    Fiber& fiber = *fibers_[current_];
    fiber.self = std::move(fiber.self).resume();
    current_ = 0;
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }
}

void Fibers::let_time_pass() {
  if (sleeping_.empty()) {
    world_.throw_deadlock();
  }
  const model::Cycle now = world_.pass_time(sleeping_.begin()->first);
  while (!sleeping_.empty() && sleeping_.begin()->first <= now) {
    rouse(sleeping_.begin()->second);
  }
}

void Fibers::abandon() {
  fibers_.resize(1);
  unused_.clear();
  ready_.clear();
  waiting_.clear();
  stalled_.clear();
  sleeping_.clear();
  live_ = 0;
}

}  // namespace pmusim
