#include "harness/search/shrink/shrink.h"

#include <algorithm>
#include <tuple>

#include "harness/search/shrink/anchoring.h"
#include "harness/search/shrink/assumptions.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/reducer.h"

namespace pmusim {
namespace {

using namespace shrinking;

struct Reduction {
  Draft loose;  // with its `anywhere`s
  Draft anchored;
  bool is_minimal;
};

Reduction reduce(EditTester& tester, std::uint64_t most_runs, const Filter& is_wanted) {
  Reducer reducer(tester, most_runs, is_wanted);
  const Draft loose = reducer.reduce();
  const bool is_minimal = !reducer.is_spent();
  return {loose, anchored(tester, anchored(tester, loose, is_wanted), {}), is_minimal};
}

}  // namespace

const Violation& violation_to_keep(std::span<const Violation> violations) {
  return *std::ranges::min_element(violations, {}, [](const Violation& violation) {
    return std::tuple(violation.check == Check::expect, violation.moment.step,
                      violation.check == Check::sample_fields);
  });
}

Shrunk shrink(const ShrinkRequest& request, const Testbed& testbed) {
  ShrinkContext context{testbed, request.file, 0, request.should_stop};
  EditTester tester(context, request.document, request.schedule, request.violation);
  const Filter is_wanted = [&](const Draft& draft) {
    return request.is_wanted(draft.document, draft.schedule);
  };
  Reduction reduction = reduce(tester, request.most_runs, {});
  if (request.is_wanted && !context.is_stopped() && !is_wanted(reduction.anchored)) {
    reduction = reduce(tester, request.most_runs, is_wanted);
  }
  Draft& result = reduction.anchored;
  if (result.schedule != Schedule{}) {
    put(result.document, "schedule", schedule_node(testbed.driver.files().hash, result.schedule));
  }
  put(result.document, "fails", scalar_node(std::string(check_name(result.violation.check))));
  std::vector<std::string> assumptions = assumptions_of(tester, reduction.loose);
  const bool was_stopped = context.is_stopped();
  return {.document = result.document,
          .file = request.file,
          .schedule = result.schedule,
          .violation = result.violation,
          .assumptions = was_stopped ? std::vector<std::string>{} : std::move(assumptions),
          .steps = all_steps(result.document).size(),
          .steps_before = all_steps(tester.original().document).size(),
          .runs = context.runs,
          .is_minimal = reduction.is_minimal,
          .was_stopped = was_stopped};
}

}  // namespace pmusim
