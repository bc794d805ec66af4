#include "harness/cli/search_state.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "harness/kernels/builder.h"
#include "harness/search/explore/summary.h"

namespace pmusim::cli {
namespace {

using namespace std::chrono_literals;

void say_of_search(const std::string& text) {
  std::fputs(("pmusim: " + text + '\n').c_str(), stderr);
}

std::string rough_time(double seconds) {
  constexpr double kMinute = 60;
  constexpr double kHour = 60 * kMinute;
  constexpr double kDay = 24 * kHour;
  return seconds < 2 * kMinute ? fmt::format("{:.0f} s", seconds)
         : seconds < 2 * kHour ? fmt::format("{:.0f} min", seconds / kMinute)
         : seconds < 2 * kDay  ? fmt::format("{:.0f} h", seconds / kHour)
                               : fmt::format("{:.3g} days", seconds / kDay);
}

std::string state_identity(const std::string& identity, Shard shard) {
  return fmt::format("{}-{}-{}-" PMUSIM_VERSION, identity, shard.index, shard.count);
}

bool is_state_of(const std::filesystem::path& file, const std::string& identity) {
  try {
    load_progress(file, identity);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

SearchState::SearchState(const Options& options, const std::string& identity,
                         const std::function<std::string()>& bounded_identity, Shard shard,
                         double estimate)
    : is_users_(options.has("state")),
      identity_(state_identity(identity, shard)),
      expected_(estimate / shard.count),
      is_terminal_(isatty(STDERR_FILENO) != 0) {
  file_ = options.text("state").value_or(kernels::cache_directory() / "searches" / identity_);
  say_of_search(fmt::format("{} schedules to search", roughly(expected_)));
  try {
    if (std::filesystem::exists(file_)) {
      start_ = load_progress(file_, identity_);
      say_of_search(fmt::format("resuming after {} schedules", grouped(start_.schedules)));
    }
  } catch (const std::exception&) {
    if (is_users_ && is_state_of(file_, state_identity(bounded_identity(), shard))) {
      throw InputError({file_.string()},
                       "this is the state of a search with `--hits ends`; give that option to go "
                       "on with it, or another file to try every hit");
    }
    if (is_users_) {
      throw;
    }
  }
  if (is_users_) {
    save(start_);
  }
}

SearchBudget SearchState::rest_of(SearchBudget budget) const {
  if (!is_users_ && budget.schedules) {
    *budget.schedules -= std::min(*budget.schedules, start_.schedules);
  }
  return budget;
}

void SearchState::save(const Progress& progress) const {
  try {
    if (!is_users_) {
      std::filesystem::create_directories(file_.parent_path());
    }
    save_progress(file_, identity_, progress);
  } catch (const std::exception&) {
    // A cache that cannot be written is no reason to give up a search.
    if (is_users_) {
      throw;
    }
  }
}

void SearchState::show(const Progress& settled, std::uint64_t schedules) {
  const double rate = static_cast<double>(schedules) / settled.seconds;
  const double left = expected_ - static_cast<double>(schedules);
  const std::string line =
      fmt::format("pmusim: {} schedules, {} failing, {} a second; {}", grouped(schedules),
                  grouped(settled.failing), grouped(static_cast<std::uint64_t>(rate)),
                  left > 0 && rate > 0 ? rough_time(left / rate) + " to go" : "past the estimate");
  std::fputs((is_terminal_ ? '\r' + line + "\x1b[K" : line + '\n').c_str(), stderr);
  has_open_line_ = is_terminal_;
}

void SearchState::watch(const Progress& settled, std::uint64_t schedules) {
  const Clock::time_point now = Clock::now();
  if (now - saved_ >= 1s) {
    saved_ = now;
    save(settled);
  }
  if (now - shown_ >= (is_terminal_ ? 250ms : 5s)) {
    shown_ = now;
    show(settled, schedules);
  }
}

void SearchState::finish(const CampaignResult& result) {
  if (std::exchange(has_open_line_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
  const bool was_stopped =
      result.ending == Ending::interrupted || result.ending == Ending::lost_worker;
  if (is_users_ || was_stopped) {
    save(result.settled);
  } else {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
  }
  if ((was_stopped || result.ending == Ending::out_of_budget) && std::filesystem::exists(file_)) {
    say_of_search("the same command goes on from here");
  }
}

}  // namespace pmusim::cli
