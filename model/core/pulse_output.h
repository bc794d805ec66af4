#pragma once

#include <systemc>

namespace pmusim::model {

// An edge-triggered interrupt line.
using InterruptLine = sc_core::sc_signal<bool, sc_core::SC_MANY_WRITERS>;

// Drives a line high for one delta cycle per request. The line rests low, so it has no state to
// save or restore.
class PulseOutput : public sc_core::sc_module {
 public:
  sc_core::sc_out<bool> line{"line"};

  explicit PulseOutput(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_METHOD(follow_edge);
    sensitive << line;
    dont_initialize();
  }

  void pulse() {
    if (unfinished_++ == 0) {
      line.write(true);
    }
  }

 private:
  SC_HAS_PROCESS(PulseOutput);

  void follow_edge() {
    if (line.read()) {
      line.write(false);
    } else if (--unfinished_ != 0) {
      line.write(true);
    }
  }

  unsigned unfinished_ = 0;
};

}  // namespace pmusim::model
