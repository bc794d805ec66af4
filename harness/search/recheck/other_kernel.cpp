#include "harness/search/recheck/other_kernel.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace pmusim::recheck {

class OtherKernel::Server {
 public:
  Server(const DriverFiles& files, unsigned most_cpus, const ShouldStop& should_stop)
      : driver_(files), platform_(most_cpus), should_stop_(should_stop) {}

  Reply reply_to(const Question& question) {
    try {
      return std::visit([this](const auto& held) { return Reply(answer(held)); }, question);
    } catch (const OutOfTime&) {
      return std::nullopt;
    }
  }

 private:
  Echo answer(const EchoQuestion& question) {
    if (question.wants_blocks && !recorder_) {
      recorder_.emplace(driver_);
    }
    if (recorder_ && question.wants_blocks) {
      recorder_->take_runs();
    }
    Echo echo;
    try {
      Runner runner(question.run.document(), question.run.file, testbed_);
      runner.limit_attempts(kLongestRun);
      for (const Violation& violation : runner.attempt(question.run.schedule).violations) {
        (violation.check == Check::expect ? echo.is_refused : echo.fails) = true;
      }
    } catch (const InputError&) {
      echo.is_refused = true;
    }
    if (recorder_ && question.wants_blocks) {
      echo.blocks = recorder_->take_runs();
    }
    return echo;
  }

  Answer answer(const Query& query) { return recheck::search_for(query, testbed_, should_stop_); }

  std::optional<PortableRun> answer(const Run& run) {
    try {
      return recheck::make_portable(run, testbed_);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  Robustness answer(const RobustnessQuestion& question) {
    return recheck::robustness_of(question.run, question.wording, testbed_, should_stop_);
  }

  Driver driver_;
  model::Platform platform_;
  Testbed testbed_{driver_, platform_};
  const ShouldStop& should_stop_;
  std::optional<coverage::BlockRecorder> recorder_;
};

OtherKernel::OtherKernel(const DriverFiles& files, unsigned most_cpus,
                         const ShouldStop& should_stop, const std::function<void()>& unload_driver)
    : worker_([&](const auto& serve) {
        if (unload_driver) {
          unload_driver();
        }
        Server server(files, most_cpus, should_stop);
        serve([&](const Question& question) { return server.reply_to(question); });
      }) {}

template <typename Value>
Value OtherKernel::ask(const Question& question) {
  Reply reply;
  // Its errors must not pass for those of the scenario that is being shrunk.
  if (const auto error = error_from([&] { reply = worker_.ask(question); })) {
    throw std::runtime_error("the simulator of the other kernel died: " + error->what());
  }
  if (!reply) {
    throw OutOfTime{};
  }
  return std::get<Value>(std::move(*reply));
}

OtherKernel::Echo OtherKernel::run(const Run& run, bool wants_blocks) {
  return ask<Echo>(EchoQuestion{run, wants_blocks});
}

Answer OtherKernel::search_for(const Query& query) {
  return ask<Answer>(query);
}

std::optional<PortableRun> OtherKernel::make_portable(const Run& run) {
  return ask<std::optional<PortableRun>>(run);
}

Robustness OtherKernel::robustness_of(const Run& run, const std::string& wording) {
  return ask<Robustness>(RobustnessQuestion{run, wording});
}

}  // namespace pmusim::recheck
