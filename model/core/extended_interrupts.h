#pragma once

#include <systemc>

#include "model/core/types.h"

namespace pmusim::model {

// The entry of AMD's extended local vector table through which IBS interrupts.
class ExtendedInterrupts : public virtual sc_core::sc_interface {
 public:
  virtual void request_extended(Cycle at) = 0;
};

}  // namespace pmusim::model
