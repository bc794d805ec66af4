#include "harness/search/recheck/shrunk_failure.h"

#include <cstdint>
#include <string>

#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/normal_form.h"

namespace pmusim::recheck {

Shrunk shrink_failure(const Failure& failure, const Testbed& testbed, const ShouldStop& should_stop,
                      const std::function<bool(const Run&)>& is_wanted) {
  constexpr std::uint64_t kMostRuns = 6000;
  ShrinkRequest request{.document = failure.run.document(),
                        .file = failure.run.file,
                        .schedule = failure.run.schedule,
                        .violation = failure.violation,
                        .most_runs = kMostRuns,
                        .should_stop = should_stop};
  if (is_wanted) {
    request.is_wanted = [&](const Node& document, const Schedule& schedule) {
      return is_wanted({one_line(document), failure.run.file, schedule});
    };
  }
  return shrink(request, testbed);
}

Shrunk unshrunk(const Failure& failure, const Driver& driver) {
  using namespace shrinking;
  Shrunk whole{.document = failure.run.document(),
               .file = failure.run.file,
               .schedule = failure.run.schedule,
               .violation = failure.violation,
               .was_stopped = true};
  normalise_shape(whole.document);
  whole.steps = all_steps(whole.document).size();
  put(whole.document, "fails", scalar_node(std::string(check_name(failure.violation.check))));
  if (whole.schedule != Schedule{}) {
    put(whole.document, "schedule", schedule_node(driver.files().hash, whole.schedule));
  }
  return whole;
}

Failure failure_in(const Shrunk& shrunk) {
  return {{one_line(shrunk.document), shrunk.file, shrunk.schedule}, shrunk.violation};
}

}  // namespace pmusim::recheck
