#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/image_request.h"
#include "harness/run/worker_pool.h"
#include "harness/search/recheck/recheck.h"

// Kernels with a fix, in which a failure is sought again. A process that runs a driver can neither
// build nor fork, so a helper that runs none builds each image when it is first needed, and starts
// a worker for it.
namespace pmusim::causes {

struct Remedy {
  enum class Kind : std::uint8_t { all_fixes, one_fix, users_fix };

  Kind kind = Kind::all_fixes;
  std::string name;
  bool with_patches = false;  // those under test come on top

  auto operator<=>(const Remedy&) const = default;
};

struct Trial {
  std::optional<recheck::Answer> answer;  // nothing if the kernel cannot have that remedy
  std::vector<std::string> left_out_fixes;
};

using TryRemedy = std::function<Trial(const Remedy&, const recheck::Query&)>;

class FixedKernels {
 public:
  struct Settings {
    std::vector<ImageRequest> kernels;  // their patches are those under test
    std::map<std::string, std::vector<std::string>> users_fixes;
    unsigned most_cpus = 1;
    // The helper calls these three, if they are set.
    recheck::ShouldStop should_stop;
    std::function<void()> unload_driver;
    std::function<void(bool is_building)> on_build;
  };

  // Must come before this process makes its Platform, or runs a driver.
  explicit FixedKernels(const Settings& settings);

  // For one of the `kernels`. A trial throws OutOfTime, or std::runtime_error if a worker has died.
  TryRemedy trials_on(std::size_t kernel);

 private:
  struct Question {
    std::size_t kernel = 0;
    Remedy remedy;
    recheck::Query query;
  };
  class Helper;

  ServingWorker<Question, std::optional<Trial>> helper_;  // no trial if the time ran out
};

}  // namespace pmusim::causes
