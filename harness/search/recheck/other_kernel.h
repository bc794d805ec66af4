#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/run/worker_pool.h"
#include "harness/search/coverage/blocks.h"
#include "harness/search/recheck/recheck.h"

namespace pmusim::recheck {

// A second kernel to put questions to. It runs in a worker, since all images have one address.
// Each question throws OutOfTime, or std::runtime_error if the worker has died.
class OtherKernel {
 public:
  // What a run does there, with its anchors and its schedule's numbers as they are.
  struct Echo {
    bool is_refused = false;              // as in Answer
    bool fails = false;                   // a check other than `expect`
    std::vector<coverage::Block> blocks;  // as from BlockRecorder::take_runs()
  };

  // Must come before this process makes its Platform, or runs a driver. If it has a Driver, the
  // worker must be rid of that by `unload_driver`. The worker asks `should_stop`.
  OtherKernel(const DriverFiles& files, unsigned most_cpus, const ShouldStop& should_stop = {},
              const std::function<void()>& unload_driver = {});

  Echo run(const Run& run, bool wants_blocks = false);
  Answer search_for(const Query& query);
  // These are for a run of that kernel's. There is no PortableRun if it is not valid there.
  std::optional<PortableRun> make_portable(const Run& run);
  Robustness robustness_of(const Run& run, const std::string& wording);

 private:
  struct EchoQuestion {
    Run run;
    bool wants_blocks = false;
  };
  struct RobustnessQuestion {
    Run run;
    std::string wording;
  };
  using Question = std::variant<EchoQuestion, Query, Run, RobustnessQuestion>;
  // There is none if the time ran out.
  using Reply = std::optional<std::variant<Echo, Answer, std::optional<PortableRun>, Robustness>>;
  class Server;

  template <typename Value>
  Value ask(const Question& question);

  ServingWorker<Question, Reply> worker_;
};

}  // namespace pmusim::recheck
