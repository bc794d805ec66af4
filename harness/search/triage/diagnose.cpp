#include "harness/search/triage/diagnose.h"

#include "harness/run/simulation.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/search/triage/circumstances.h"
#include "harness/search/triage/mechanisms/mechanisms.h"

namespace pmusim::causes {
namespace {

Cause cause_of_violation(const Inquiry& inquiry) {
  if (inquiry.is_about_count) {
    return cause_of_miscount(inquiry);
  }
  switch (inquiry.violation.check) {
    case Check::user_read:
      return cause_of_bad_page(inquiry);
    case Check::no_lost:
    case Check::no_phantom:
    case Check::sample_fields:
      return cause_of_bad_sample(inquiry);
    case Check::no_warn:
    case Check::no_crash:
    case Check::no_hang:
      return cause_of_trouble(inquiry);
    case Check::no_unknown_nmi:
      return cause_of_unknown_nmi(inquiry);
    case Check::head_monotonic:
      return {"moves a ring's head back", inquiry.function_at(inquiry.violation.site)};
    case Check::time_exact:
      return {"keeps the wrong time"};
    case Check::expect:
      return {"does not do as the scenario expects"};
    default:
      return cause_of_bad_counter(inquiry);
  }
}

}  // namespace

std::optional<Cause> diagnose(const Failure& failure, Driver& driver, model::Platform& platform) {
  const Setup setup(read_scenario(failure.document, failure.file));
  Timeline timeline(setup);
  Simulation machine(setup, driver, platform, false);
  timeline.consult(machine.view());
  machine.set_sinks({&timeline});
  machine.follow(failure.schedule);
  machine.run_until(machine.stage_count());
  if (timeline.violation() == nullptr) {
    return std::nullopt;
  }
  const Inquiry inquiry(setup, timeline, driver.debug_info());
  for (const auto look :
       {cause_in_sibling, cause_in_metrics_mask, cause_in_feature, cause_in_choice,
        cause_in_placement, cause_in_throttling, cause_in_snapshot, cause_in_buffer_setup,
        cause_in_armed_counter, cause_in_late_assist, cause_in_unarmed_counter, cause_in_record,
        cause_in_reload, cause_in_interrupt, cause_in_masking, cause_in_tick, cause_in_pair,
        cause_in_software}) {
    if (std::optional<Cause> cause = look(inquiry)) {
      return cause;
    }
  }
  Cause cause = cause_of_violation(inquiry);
  complete_from_scenario(inquiry, cause);
  return cause;
}

}  // namespace pmusim::causes
