#include <algorithm>
#include <boost/json/value_from.hpp>

#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/report/prose.h"
#include "harness/review/kernel_comparison.h"
#include "harness/scenario/cases.h"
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
  } else if (kernels.empty() && !differs_otherwise && options.image.with_fixes) {
    sides.old_side.with_fixes = false;
  } else if (kernels.empty() && !differs_otherwise) {
    throw InputError("there is nothing to compare; give --patch, --kernel, --no-patch or --cflag");
  }
  review::resolve_ranges_of_both(sides.old_side, sides.new_side);
  return sides;
}

Status diff(const Options& options) {
  const DiffSides sides = sides_of(options);
  const Setup setup(load_case(options.operands.front(), options.case_number));
  const review::KernelComparison comparison =
      review::compare_kernels(setup, sides.old_side, sides.new_side);
  const TraceDifference difference(comparison.old_run, comparison.new_run);
  const std::string file = printable(setup.scenario.file.string());
  if (options.json) {
    boost::json::object object = difference.json();
    object["file"] = file;
    object["notes"] = boost::json::value_from(comparison.notes);
    print_output(json_line(object));
  } else {
    print_output(difference.text(file, setup.scenario.cpu_count > 1));
    for (const std::string& note : comparison.notes) {
      print_output(wrapped("note: ", note, 2));
    }
  }
  return difference.exists()       ? Status::failed
         : comparison.is_cut_short ? Status::inconclusive
                                   : Status::passed;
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
  return {"diff", "FILE", "Show where two kernels' traces of a scenario first part", options, diff};
}

}  // namespace pmusim::cli
