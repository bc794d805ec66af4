#include "harness/search/triage/diagnose.h"

#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

Cause cause_of_violation(const FailedRun& run) {
  if (run.is_about_count) {
    return cause_of_miscount(run);
  }
  switch (run.violation.check) {
    case Check::user_read:
      return cause_of_bad_page(run);
    case Check::no_lost:
    case Check::no_phantom:
    case Check::sample_fields:
      return cause_of_bad_sample(run);
    case Check::no_warn:
    case Check::no_crash:
    case Check::no_hang:
      return cause_of_trouble(run);
    case Check::no_unknown_nmi:
      return cause_of_unknown_nmi(run);
    case Check::no_leak:
      return {"leaks", run.debug_info.telling_frame(run.violation.backtrace).function};
    case Check::head_monotonic:
      return {"moves a ring's head back", run.function_at(run.violation.site)};
    case Check::time_exact:
      return {"keeps the wrong time"};
    case Check::expect:
      return {"does not do as the scenario expects"};
    default:
      return cause_of_bad_counter(run);
  }
}

}  // namespace

std::optional<Cause> diagnose(const Failure& failure, const Testbed& testbed) {
  Runner runner(failure.document, failure.file, testbed);
  Timeline timeline(runner.setup(), runner.machine());
  runner.replay(failure.schedule, {&timeline});
  if (timeline.violation() == nullptr) {
    return std::nullopt;
  }
  const FailedRun run(runner.setup(), timeline, testbed.driver.debug_info());
  for (const auto look :
       {cause_in_sibling, cause_in_metrics_mask, cause_in_feature, cause_in_choice,
        cause_in_placement, cause_in_throttling, cause_in_snapshot, cause_in_buffer_setup,
        cause_in_armed_counter, cause_in_late_assist, cause_in_unarmed_counter, cause_in_record,
        cause_in_reload, cause_in_interrupt, cause_in_masking, cause_in_tick, cause_in_pair,
        cause_in_software}) {
    if (std::optional<Cause> cause = look(run)) {
      return cause;
    }
  }
  Cause cause = cause_of_violation(run);
  complete_from_scenario(run, cause);
  return cause;
}

}  // namespace pmusim::causes
