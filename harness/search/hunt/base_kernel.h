#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/run/worker_pool.h"
#include "harness/search/hunt/comparison.h"

namespace pmusim::hunt {

// The unpatched kernel. It runs in a worker, since all images have one address.
class BaseKernel {
 public:
  // Must come before this process makes its Platform. The worker calls `unload_driver` first.
  BaseKernel(const DriverFiles& files, unsigned most_cpus,
             const std::function<void()>& unload_driver, const PhaseClock& clock);

  // As fails_likewise(). A scenario that is not valid there counts as failing. Throws
  // OutOfTime, and std::runtime_error if the worker has died.
  bool fails(const std::string& yaml, Feature wording, Reach reach) {
    return ask({yaml, "", wording, reach});
  }
  // As stops_likewise(). A scenario that is not valid there does not stop. Throws likewise.
  bool stops(const std::string& yaml, const std::string& gist) { return ask({yaml, gist}); }

 private:
  struct Question {
    std::string yaml;
    std::string gist;  // if set, it asks whether the run stops so, and else whether it fails
    Feature wording = 0;
    Reach reach = Reach::nearby;
  };
  using Answer = std::optional<bool>;  // none if the time ran out

  static Answer answer(const Question& question, const TimedTestbed& testbed);
  bool ask(const Question& question);

  ServingWorker<Question, Answer> worker_;
};

}  // namespace pmusim::hunt
