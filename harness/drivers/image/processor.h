#pragma once

#include <cstdint>

#include "harness/drivers/image/frame.h"

// Runs image code on the host's processor, and gets the processor back whatever that code does.
namespace pmusim::image_detail {

// Image code stopped by a signal: a fault, or SIGVTALRM from the watchdog.
struct Interruption {
  int signal;
  bool has_address;
  Address address;
  Address ip;
  Registers registers;
};

// Holds the signal handlers while an image is mapped.
class SignalHandlers {
 public:
  SignalHandlers();
  ~SignalHandlers();
  SignalHandlers(const SignalHandlers&) = delete;
  SignalHandlers& operator=(const SignalHandlers&) = delete;
};

// Must come before enter(). It also tells the watchdog that the image has made progress.
void prepare_processor(std::uint64_t percpu_offset);

// A continuation that will start at `entry`, with `frame` as the top of its stack.
void* make_continuation(Address entry, Frame* frame, Address stack_start);

constinit inline thread_local volatile bool is_in_image = false;

// Runs until the image leaves, and returns its frame then; or null after an interruption.
// The switch function never returns, so calling it would put the processor's return predictions out
// of step and double the cost of a trap. This pushes the return address, below the red zone,
// instead.
[[gnu::always_inline]] inline Frame* enter(void*& continuation, Frame* frame) {
  void* target = continuation;
  Address function = control().switch_function;
  Frame* left_with = nullptr;
  is_in_image = true;
  asm volatile(
      "lea -128(%%rsp), %%rsp\n"
      "lea 1f(%%rip), %%rax\n"
      "push %%rax\n"
      "jmp *%%rcx\n"
      "1: lea 128(%%rsp), %%rsp"
      : "=a"(continuation), "=d"(left_with), "+D"(target), "+S"(frame), "+c"(function)
      :
      : "r8", "r9", "r10", "r11", "cc", "memory");  // image code uses no vector register
  is_in_image = false;
  return left_with;
}

const Interruption& last_interruption();

}  // namespace pmusim::image_detail
