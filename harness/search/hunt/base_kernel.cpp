#include "harness/search/hunt/base_kernel.h"

#include <stdexcept>

namespace pmusim::hunt {

BaseKernel::BaseKernel(const DriverFiles& files, unsigned most_cpus,
                       const std::function<void()>& unload_driver, const PhaseClock& clock)
    : worker_([&](const auto& serve) {
        unload_driver();
        Driver driver(files);
        model::Platform platform(most_cpus);
        serve([&](const Question& question) {
          return answer(question, {{driver, platform}, clock});
        });
      }) {}

BaseKernel::Answer BaseKernel::answer(const Question& question, const TimedTestbed& testbed) {
  try {
    const Node document = parse_document(question.yaml, "unpatched");
    return question.gist.empty()
               ? fails_likewise(document, question.wording, question.reach, testbed)
               : stops_likewise(document, question.gist, testbed);
  } catch (const InputError&) {
    return question.gist.empty();
  } catch (const OutOfTime&) {
    return std::nullopt;
  }
}

bool BaseKernel::ask(const Question& question) {
  Answer reply;
  // Its errors must not pass for those of the scenario that is being shrunk.
  if (error_from([&] { reply = worker_.ask(question); })) {
    throw std::runtime_error("the simulator of the unpatched kernel died");
  }
  if (!reply) {
    throw OutOfTime{};
  }
  return *reply;
}

}  // namespace pmusim::hunt
