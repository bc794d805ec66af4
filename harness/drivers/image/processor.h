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

// Runs until the image leaves, and returns its frame then; or null after an interruption.
Frame* enter(void*& continuation, Frame* frame);
const Interruption& last_interruption();

}  // namespace pmusim::image_detail
