#pragma once

namespace pmusim {

// While it lives, the first SIGINT or SIGTERM only sets a flag, so that a search can end in order.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  static bool has_come();
  // For a new worker. A terminal and Slurm signal every process, but if the parent has an
  // Interruption, it is for the parent to say when to stop.
  static void leave_to_parent();
};

}  // namespace pmusim
