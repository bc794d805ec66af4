#include "harness/search/shrink/shrink.h"

#include <algorithm>
#include <tuple>

#include "harness/search/shrink/anchoring.h"
#include "harness/search/shrink/needs.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/reducer.h"
#include "harness/search/shrink/scenario_text.h"

namespace pmusim {
namespace {

using namespace shrinking;

struct Reduction {
  Draft loose;  // with its `anywhere`s
  Draft anchored;
  bool is_minimal;
};

Reduction reduce(Judge& judge, std::uint64_t most_runs, const Filter& is_wanted) {
  Reducer reducer(judge, most_runs, is_wanted);
  const Draft loose = reducer.reduce();
  const bool is_minimal = !reducer.is_spent();
  return {loose, anchored(judge, anchored(judge, loose, is_wanted), {}), is_minimal};
}

}  // namespace

const Violation& violation_to_keep(std::span<const Violation> violations) {
  return *std::ranges::min_element(violations, {}, [](const Violation& violation) {
    return std::tuple(violation.check == Check::expect, violation.moment.step,
                      violation.check == Check::sample_fields);
  });
}

Shrunk shrink(const ShrinkRequest& request, Driver& driver, model::Platform& platform) {
  Workbench bench{driver, platform, request.file, 0, request.should_stop};
  Judge judge(bench, request.document, request.schedule, request.violation);
  const Filter is_wanted = [&](const Draft& draft) {
    return request.is_wanted(scenario_text(draft.document));
  };
  Reduction reduction = reduce(judge, request.most_runs, {});
  if (request.is_wanted && !bench.is_stopped() && !is_wanted(reduction.anchored)) {
    reduction = reduce(judge, request.most_runs, is_wanted);
  }
  Draft& result = reduction.anchored;
  if (result.schedule != Schedule{}) {
    put(result.document, "schedule", schedule_node(driver.files().hash, result.schedule));
  }
  put(result.document, "fails", scalar_node(std::string(check_name(result.violation.check))));
  std::vector<Assumption> assumptions = assumptions_of(judge, reduction.loose);
  const bool was_stopped = bench.is_stopped();
  return {.document = result.document,
          .file = request.file,
          .schedule = result.schedule,
          .violation = result.violation,
          .assumptions = was_stopped ? std::vector<Assumption>{} : std::move(assumptions),
          .steps = all_steps(result.document).size(),
          .steps_before = all_steps(judge.original().document).size(),
          .runs = bench.runs,
          .is_minimal = reduction.is_minimal,
          .was_stopped = was_stopped};
}

}  // namespace pmusim
