#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>

#include "harness/search/shrink/edit_tester.h"

namespace pmusim::shrinking {

// Makes edits to a failing scenario for as long as one of them leaves it failing.
class Reducer {
 public:
  Reducer(EditTester& tester, std::uint64_t most_runs, Filter is_wanted);

  Draft reduce();
  bool is_spent() const {
    return tester_.context().runs >= last_run_ || tester_.context().is_stopped();
  }

 private:
  using Pass = std::function<Edits(const Node&)>;

  void reduce_around_expectation();
  void reduce_structure(Effort effort);
  void reduce_details();
  void drop_handovers();
  void drop_ring_filters();

  void apply(const Pass& pass, Effort effort);
  bool attempt(const Edit& edit, Effort effort);
  bool adopt(std::optional<Draft> draft);

  EditTester& tester_;
  std::uint64_t last_run_;
  Filter is_wanted_;
  Draft best_;
  std::uint64_t adoptions_ = 0;
  std::unordered_map<std::string, Effort> tried_;  // by the scenario's text
};

}  // namespace pmusim::shrinking
