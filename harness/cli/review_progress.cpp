#include "harness/cli/review_progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "harness/cli/output.h"
#include "harness/report/prose.h"
#include "harness/search/results/summary.h"

namespace pmusim::cli {
namespace {

using ReviewStage = review::ReviewProgress::Stage;

bool can_rewrite_a_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && std::string_view(terminal) != "dumb";
}

// A line that wraps could not be rewritten.
std::size_t usable_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 3 ? size.ws_col - 1U
                                                                         : kColumns;
}

std::string progress_text(const review::ReviewProgress& progress) {
  const review::PatchReview& review = progress.so_far;
  std::uint64_t scenarios = 0;
  for (const review::CpuEffort& effort : review.cpus) {
    scenarios += effort.scenarios;
  }
  const auto left = std::ranges::count_if(
      review.untested, [](const review::Untested& line) { return !line.file.empty(); });
  return fmt::format(
      "patch {}/{}: {}", review.patch, review.patches,
      progress.stage == ReviewStage::building ? "building"
      : progress.stage == ReviewStage::library
          ? "running the scenario library"
          : fmt::format("{:.0f} s, {} scenarios, {} not run; {} so far", review.seconds,
                        grouped(scenarios), counted(left, "line"), name_of(review.verdict)));
}

}  // namespace

ProgressLine::ProgressLine() : is_terminal_(can_rewrite_a_line()) {}

void ProgressLine::clear() {
  print_errors(std::exchange(is_drawn_, false) ? "\r\x1b[K" : "");
}

void ProgressLine::announce_verdict(const review::PatchReview& review) {
  const std::optional<review::PatchVerdict> before = std::exchange(verdict_, review.verdict);
  if (!before || (before != review.verdict && review.verdict == review::PatchVerdict::broke)) {
    clear();
    print_progress(fmt::format("patch {}/{}: {}: {}", review.patch, review.patches,
                               before ? "verdict so far" : "first verdict",
                               name_of(review.verdict)));
  }
}

void ProgressLine::show(const review::ReviewProgress& progress) {
  using namespace std::chrono_literals;
  const bool is_new_patch = std::exchange(patch_, progress.so_far.patch) != progress.so_far.patch;
  if (is_new_patch) {
    verdict_.reset();
  }
  if (progress.stage == ReviewStage::searching) {
    announce_verdict(progress.so_far);
  }
  // A build prints lines of its own, which would run into an unfinished one.
  if (is_terminal_ && progress.stage == ReviewStage::building) {
    clear();
    if (is_new_patch) {
      print_progress(progress_text(progress));
    }
    return;
  }
  const Clock::time_point now = Clock::now();
  if (is_terminal_ ? is_drawn_ && now < last_shown_ + 100ms : now < last_shown_ + 5s) {
    return;
  }
  last_shown_ = now;
  if (is_terminal_) {
    const std::string line = progress_text(progress).substr(0, usable_columns());
    print_errors(fmt::format("\r{}\x1b[K", line));
    is_drawn_ = true;
  } else {
    print_progress(progress_text(progress));
  }
}

}  // namespace pmusim::cli
