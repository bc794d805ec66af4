#include "harness/machine/cpu/strands.h"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

namespace pmusim {

namespace context = boost::context;

// Its stack is kept for the next strand, since a search starts some in every schedule.
struct Strands::Strand {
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

Strands::Strands(World world) : world_(std::move(world)) {
  strands_.push_back(std::make_unique<Strand>());
}

Strands::~Strands() {
  abandon();
}

Strands::Id Strands::create(std::function<void()> body) {
  if (unused_.empty()) {
    unused_.push_back(strands_.size());
    strands_.push_back(std::make_unique<Strand>());
  }
  const Id id = unused_.back();
  unused_.pop_back();
  ++live_;
  Strand* strand = strands_[id].get();
  strand->self =
      context::fiber(std::allocator_arg, Strand::Lender{&strand->stack},
                     [this, id, strand, run = std::move(body)](context::fiber&& scheduler) {
                       strand->scheduler = std::move(scheduler);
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
                       return std::move(strand->scheduler);
                     });
  return id;
}

void Strands::start(std::function<void()> body) {
  const Id id = create(std::move(body));
  ready_.push_front(current_);
  ready_.push_front(id);
  run_others();
}

Strands::Id Strands::add(std::function<void()> body) {
  return ready_.emplace_back(create(std::move(body)));
}

void Strands::wait() {
  waiting_.push_back(current_);
  run_others();
}

void Strands::wake() {
  ready_.insert(ready_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
}

void Strands::let_waiters_run() {
  if (!waiting_.empty()) {
    ready_.push_front(current_);
    ready_.insert(ready_.begin(), waiting_.begin(), waiting_.end());
    waiting_.clear();
    run_others();
  }
}

void Strands::give_way() {
  if (!is_alone()) {
    wake();
    ready_.insert(ready_.end(), stalled_.rbegin(), stalled_.rend());
    stalled_.clear();
    ready_.push_back(current_);
    run_others();
  }
}

void Strands::stall_for(Id strand) {
  if (std::erase(ready_, strand) + std::erase(stalled_, strand) > 0) {
    ready_.push_front(strand);
  }
  stalled_.push_back(current_);
  run_others();
}

bool Strands::is_waiting(Id strand) const {
  return std::ranges::count(waiting_, strand) != 0;
}

void Strands::sleep_until(model::Cycle deadline) {
  if (is_alone()) {
    world_.pass_time(deadline);
    return;
  }
  wake();
  strands_[current_]->deadline = deadline;
  sleeping_.emplace(deadline, current_);
  run_others();
}

void Strands::rouse(Id strand) {
  if (!sleeping_.empty() && sleeping_.erase({strands_[strand]->deadline, strand}) != 0) {
    ready_.push_back(strand);
  }
}

void Strands::run_others() {
  if (current_ == 0) {
    run_until_first_is_ready();
  } else {
    Strand& strand = *strands_[current_];
    strand.scheduler = std::move(strand.scheduler).resume();
  }
}

void Strands::run_until_first_is_ready() {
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
    Strand& strand = *strands_[current_];
    strand.self = std::move(strand.self).resume();
    current_ = 0;
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }
}

void Strands::let_time_pass() {
  if (sleeping_.empty()) {
    world_.throw_deadlock();
  }
  const model::Cycle now = world_.pass_time(sleeping_.begin()->first);
  while (!sleeping_.empty() && sleeping_.begin()->first <= now) {
    rouse(sleeping_.begin()->second);
  }
}

void Strands::abandon() {
  strands_.resize(1);
  unused_.clear();
  ready_.clear();
  waiting_.clear();
  stalled_.clear();
  sleeping_.clear();
  live_ = 0;
}

}  // namespace pmusim
