#pragma once

#include <cstddef>
#include <vector>

#include "harness/checks/checker.h"
#include "harness/explore/outcome.h"

namespace pmusim {

// Runs a scenario under the checks, once for each way of placing its `anywhere`s.
class Runner {
 public:
  Runner(const Setup& setup, Machine& machine);

  Outcome run();

  // Runs one schedule again from power-on, for sinks that are too slow to watch them all.
  void replay(const Placing& placing, const std::vector<record::Sink*>& sinks);

 private:
  void place(const Placing& placing);
  void search(Outcome& outcome);
  void judge(Outcome& outcome, const Checker& checker, const Placing& placing);

  const Setup& setup_;
  Machine& machine_;
  std::vector<const Injection*> anywheres_;
  std::size_t first_varied_stage_ = 0;
};

}  // namespace pmusim
