#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>

#include "harness/cli/chosen_case.h"
#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/parting.h"
#include "harness/report/prose.h"
#include "harness/run/images.h"
#include "harness/run/runner.h"
#include "harness/run/worker_pool.h"
#include "harness/support/strings.h"

namespace pmusim::cli {
namespace {

struct DiffSides {
  ImageRequest old_side;
  ImageRequest new_side;
};

DiffSides sides_of(const Options& options) {
  const std::vector<std::string> kernels = options.texts("kernel");
  if (kernels.size() + (options.has("old-kernel") ? 1 : 0) > 2) {
    throw InputError("diff compares two kernels, and more are given");
  }
  DiffSides sides{options.image, options.image};
  sides.old_side.patches = options.texts("old-patch");
  sides.old_side.cflags.clear();
  sides.old_side.drops_own_patches = false;
  sides.new_side.kernel = kernels.empty() ? std::nullopt : std::optional(kernels.back());
  const bool differs_otherwise = !options.image.patches.empty() || options.has("old-patch") ||
                                 options.has("no-patch") || !options.image.cflags.empty();
  if (options.has("old-kernel") || (kernels.size() == 1 && !differs_otherwise)) {
    sides.old_side.kernel = options.text("old-kernel");
  } else if (kernels.empty() && !differs_otherwise) {
    throw InputError("there is nothing to compare; give --patch, --kernel, --no-patch or --cflag");
  }
  const bool shares_kernel = sides.old_side.kernel == sides.new_side.kernel;
  const std::optional<std::string> named = sides.new_side.kernel;
  resolve_ranges(sides.old_side);
  resolve_ranges(sides.new_side);
  // A side without commits of its own starts from the base of the other's.
  if (shares_kernel && sides.old_side.kernel == named) {
    sides.old_side.kernel = sides.new_side.kernel;
  } else if (shares_kernel && sides.new_side.kernel == named && !options.image.patches.empty()) {
    sides.new_side.kernel = sides.old_side.kernel;
  }
  return sides;
}

// One side's machine, which needs a process of its own.
struct DiffBench {
  DiffBench(const Setup& setup, const DriverImage& image)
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

boost::json::value search_side(const Setup& setup, const DriverImage& image) {
  DiffBench bench(setup, image);
  const Outcome outcome = Runner(setup, bench.machine).run();
  return boost::json::object{{"fails", outcome.verdict == Verdict::fail},
                             {"points", boost::json::value_from(outcome.schedule.points)}};
}

boost::json::value trace_side(const Setup& setup, const DriverImage& image,
                              const Schedule& schedule) {
  DiffBench bench(setup, image);
  Runner runner(setup, bench.machine);
  const Outcome outcome = runner.run(schedule);
  TraceCollector collector(setup, bench.driver, bench.platform);
  runner.replay_inspected(schedule, {&collector}, collector, false);
  return boost::json::object{{"verdict", verdict_name(outcome.verdict)},
                             {"reason", outcome.reason},
                             {"checks", boost::json::value_from(failed_check_names(outcome))},
                             {"trace", packed(collector.trace())}};
}

class Comparison {
 public:
  Comparison(const Options& options, const DiffSides& sides)
      : options_(options),
        setup_(chosen_scenario(options)),
        images_{Images(sides.old_side).get(setup_.scenario),
                Images(sides.new_side).get(setup_.scenario)} {}

  Status run() {
    const Schedule schedule = common_schedule();
    const std::optional<std::string>& untested = images_[1].why_untested;
    std::ranges::copy(images_[1].caveats, std::back_inserter(notes_));
    if (untested) {
      notes_.push_back(*untested);
    }
    const auto traces =
        on_both([&](const DriverImage& image) { return trace_side(setup_, image, schedule); });
    const ComparedRun old_run = compared_run(images_[0], traces[0]);
    const ComparedRun new_run = compared_run(images_[1], traces[1]);
    const Parting parting(old_run, new_run);
    print_output(options_.json ? json_of(parting) : text_of(parting));
    const bool is_cut_short = !old_run.reason.empty() || !new_run.reason.empty() || untested;
    return parting.exists() ? Status::failed : is_cut_short ? Status::inconclusive : Status::passed;
  }

 private:
  std::vector<boost::json::value> on_both(
      const std::function<boost::json::value(const DriverImage&)>& work) const {
    std::vector<boost::json::value> results;
    TaskQueue<std::string> workers(options_.jobs);
    for (const DriverImage& image : images_) {
      workers.add(
          image.kernel, [&] { return json_line(work(image)); },
          [&](OrError<std::string> line) {
            results.push_back(boost::json::parse(value_or_raise(std::move(line))));
          });
    }
    workers.finish();
    return results;
  }

  Schedule common_schedule() {
    if (setup_.scenario.schedule) {
      notes_.emplace_back("both sides follow the stored schedule");
      return setup_.scenario.schedule->schedule;
    }
    if (setup_.anywheres.empty()) {
      return {};
    }
    const auto found =
        on_both([&](const DriverImage& image) { return search_side(setup_, image); });
    const bool new_fails = found[1].at("fails").as_bool();
    const bool old_fails = found[0].at("fails").as_bool();
    notes_.push_back(
        new_fails || old_fails
            ? fmt::format("both sides follow the first schedule that fails on the {} one",
                          new_fails ? "new" : "old")
            : "no schedule fails on either side, and only the first is compared");
    return {
        boost::json::value_to<std::vector<std::uint64_t>>(found[new_fails ? 1 : 0].at("points"))};
  }

  static ComparedRun compared_run(const DriverImage& image, const boost::json::value& result) {
    return {image.kernel,
            image.c_driver ? image.c_driver->flags : image.patches,
            image.files.sources,
            result.at("verdict").as_string().c_str(),
            result.at("reason").as_string().c_str(),
            boost::json::value_to<std::vector<std::string>>(result.at("checks")),
            unpacked_trace(result.at("trace"))};
  }

  std::string text_of(const Parting& parting) const {
    std::string text =
        parting.text(printable(setup_.scenario.file.string()), setup_.scenario.cpu_count > 1);
    for (const std::string& note : notes_) {
      text += wrapped("note: ", note, 2);
    }
    return text;
  }

  std::string json_of(const Parting& parting) const {
    boost::json::object object = parting.json();
    object["file"] = printable(setup_.scenario.file.string());
    object["notes"] = boost::json::value_from(notes_);
    return json_line(object);
  }

  const Options& options_;
  const Setup setup_;
  const std::array<DriverImage, 2> images_;
  std::vector<std::string> notes_ = unsearched_caveats(setup_.scenario);
};

Status compare_kernels(const Options& options) {
  return Comparison(options, sides_of(options)).run();
}

}  // namespace

CommandInfo describe_diff() {
  std::vector<OptionInfo> options = driver_options_and(
      {{"old-kernel", "KERNEL",
        "the kernel of the old side; the first of two --kernel is the same"},
       {"old-patch", "FILE", "a patch for the old side, where --patch is for the new; repeatable",
        true},
       {"case", "N", "compare the scenario's Nth case instead"}});
  std::ranges::find(options, "kernel", &OptionInfo::name)->is_repeatable = true;
  return {"diff", "FILE", "Show where two kernels' traces of a scenario first part", options,
          compare_kernels};
}

}  // namespace pmusim::cli
