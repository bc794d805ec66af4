#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "harness/search/hunt/comparison.h"
#include "harness/support/descriptor.h"

namespace pmusim::hunt {

// The unpatched kernel. It needs a process of its own, since all images have one address.
class Baseline {
 public:
  // Must come before this process makes its Platform. The new process calls `unload_driver` first.
  Baseline(const DriverFiles& files, unsigned most_cpus, const std::function<void()>& unload_driver,
           const PhaseClock& clock);
  ~Baseline();
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;

  // As fails_likewise(). A scenario that is not valid there counts as failing. Throws
  // OutOfTime, and std::runtime_error if the process has died.
  bool fails(const std::string& yaml, Feature wording, Reach reach) const;
  // As stops_likewise(). A scenario that is not valid there does not stop. Throws likewise.
  bool stops(const std::string& yaml, const std::string& gist) const;

 private:
  bool ask(const std::string& yaml, const std::string& gist, Feature wording, Reach reach) const;

  pid_t process_ = 0;
  Descriptor socket_;
};

}  // namespace pmusim::hunt
