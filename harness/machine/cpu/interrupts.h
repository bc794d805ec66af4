#pragma once

#include <vector>

#include "harness/drivers/image/image.h"
#include "harness/records/records.h"

namespace pmusim {

class Cpus;

// Delivers interrupts and NMIs to the CPUs.
class Interrupts {
 public:
  explicit Interrupts(Cpus& cpus) : cpus_(cpus) {}

  void deliver(unsigned cpu, record::Entry entry, Address handler);  // at once
  // These take all that are pending and not masked, and say whether there were any.
  bool take(unsigned cpu);
  bool take_elsewhere();  // on the CPUs that have been signalled

  void signal(unsigned cpu) { signalled_.push_back(cpu); }
  void abandon() { signalled_.clear(); }

 private:
  void take_nmi(unsigned cpu);

  Cpus& cpus_;
  std::vector<unsigned> signalled_;  // CPUs that may have an interrupt or an NMI to take
};

}  // namespace pmusim
