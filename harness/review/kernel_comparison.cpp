#include "harness/review/kernel_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/report/run_report.h"
#include "harness/run/runner.h"
#include "harness/run/worker_pool.h"

namespace pmusim::review {
namespace {

using ImagePair = std::array<DriverImage, 2>;  // old and new

// One side's machine, which needs a process of its own.
struct SideMachine {
  SideMachine(const Setup& setup, const DriverImage& image)
      : driver(image.files),
        platform(setup.scenario.cpu_count),
        machine(setup, driver, platform, false) {
    if (const std::optional<std::string> reason = unmet_need(setup.scenario, image, driver)) {
      throw BuildError(*reason);
    }
  }

  Driver driver;
  model::Platform platform;
  Simulation machine;
};

template <typename Value>
std::vector<Value> on_both(const ImagePair& images, unsigned jobs,
                           const std::function<Value(const DriverImage&)>& work) {
  std::vector<Value> values;
  const auto keep = [&](OrError<Value> sent) { values.push_back(value_or_raise(std::move(sent))); };
  TaskQueue<Value> queue(std::max(jobs, 1U));
  for (const DriverImage& image : images) {
    queue.add(
        image.kernel, [&] { return work(image); }, keep);
  }
  queue.finish();
  return values;
}

Schedule common_schedule(const Setup& setup, const ImagePair& images, unsigned jobs,
                         std::vector<std::string>& notes) {
  if (setup.scenario.schedule) {
    notes.emplace_back("both sides follow the stored schedule");
    return setup.scenario.schedule->schedule;
  }
  if (setup.anywheres.empty()) {
    return {};
  }
  struct Found {
    bool fails;
    std::vector<std::uint64_t> points;
  };
  const auto found = on_both<Found>(images, jobs, [&](const DriverImage& image) {
    SideMachine side(setup, image);
    const Outcome outcome = Runner(setup, side.machine).run();
    return Found{outcome.verdict == Verdict::fail, outcome.schedule.points};
  });
  notes.push_back(found[0].fails || found[1].fails
                      ? fmt::format("both sides follow the first schedule that fails on the {} one",
                                    found[1].fails ? "new" : "old")
                      : "no schedule fails on either side, and only the first is compared");
  return {found[found[1].fails ? 1 : 0].points};
}

ComparedRun traced_run(const Setup& setup, const DriverImage& image, const Schedule& schedule) {
  SideMachine side(setup, image);
  Runner runner(setup, side.machine);
  const Outcome outcome = runner.run(schedule);
  TraceCollector collector(setup, side.driver, side.platform);
  runner.replay_inspected(schedule, {&collector}, collector, false);
  return {.kernel = image.kernel,
          .patches = image.c_driver ? image.c_driver->flags : image.patches,
          .verdict = std::string(verdict_name(outcome.verdict)),
          .reason = outcome.reason,
          .failed_checks = failed_check_names(outcome),
          .trace = collector.trace()};
}

}  // namespace

KernelComparison compare_kernels(const Setup& setup, ImageRequest old_side, ImageRequest new_side) {
  const unsigned jobs = new_side.jobs;
  const ImagePair images{Images(std::move(old_side)).get(setup.scenario),
                         Images(std::move(new_side)).get(setup.scenario)};
  std::vector<std::string> notes = unsearched_caveats(setup.scenario);
  const Schedule schedule = common_schedule(setup, images, jobs, notes);
  notes.insert(notes.end(), images[1].caveats.begin(), images[1].caveats.end());
  if (images[1].why_untested) {
    notes.push_back(*images[1].why_untested);
  }
  auto runs = on_both<ComparedRun>(
      images, jobs, [&](const DriverImage& image) { return traced_run(setup, image, schedule); });
  // A path is not taken from a worker.
  runs[0].sources = images[0].files.sources;
  runs[1].sources = images[1].files.sources;
  const bool is_cut_short =
      !runs[0].reason.empty() || !runs[1].reason.empty() || images[1].why_untested;
  return {std::move(runs[0]), std::move(runs[1]), std::move(notes), is_cut_short};
}

void resolve_ranges_of_both(ImageRequest& old_side, ImageRequest& new_side) {
  const bool shares_kernel = old_side.kernel == new_side.kernel;
  const std::optional<std::string> named = new_side.kernel;
  resolve_ranges(old_side);
  resolve_ranges(new_side);
  if (shares_kernel && old_side.kernel == named) {
    old_side.kernel = new_side.kernel;
  } else if (shares_kernel && new_side.kernel == named && !new_side.patches.empty()) {
    new_side.kernel = old_side.kernel;
  }
}

}  // namespace pmusim::review
