#include "harness/search/explore/state_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/kernels/builder.h"
#include "harness/run/image_request.h"
#include "harness/search/results/summary.h"

namespace pmusim {
namespace {

std::string state_identity(const std::string& identity, Shard shard) {
  return fmt::format("{}-{}-{}-" PMUSIM_VERSION, identity, shard.index, shard.count);
}

}  // namespace

StateFile::StateFile(const std::optional<std::filesystem::path>& users_file,
                     const std::string& identity, Shard shard)
    : is_users_(users_file.has_value()),
      identity_(state_identity(identity, shard)),
      file_(users_file.value_or(kernels::cache_directory() / "searches" / identity_)) {
  try {
    if (std::filesystem::exists(file_)) {
      start_ = load_progress(file_, identity_);
      print_progress(fmt::format("resuming after {} schedules", grouped(start_.schedules)));
    }
  } catch (const std::exception&) {
    if (is_users_) {
      throw;
    }
  }
  if (is_users_) {
    save(start_);
  }
}

SearchBudget StateFile::rest_of(SearchBudget budget) const {
  if (!is_users_ && budget.schedules) {
    *budget.schedules -= std::min(*budget.schedules, start_.schedules);
  }
  return budget;
}

void StateFile::save(const Progress& progress) const {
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

void StateFile::save_now_and_then(const Progress& settled) {
  const auto now = std::chrono::steady_clock::now();
  if (now - saved_ >= std::chrono::seconds(1)) {
    saved_ = now;
    save(settled);
  }
}

void StateFile::finish(const SearchEnd& end) {
  const bool was_stopped = end.ending == Ending::interrupted || end.ending == Ending::lost_worker;
  if (is_users_ || was_stopped) {
    save(end.settled);
  } else {
    std::error_code ignored;
    std::filesystem::remove(file_, ignored);
  }
  if ((was_stopped || end.ending == Ending::out_of_budget) && std::filesystem::exists(file_)) {
    print_progress("the same command goes on from here");
  }
}

}  // namespace pmusim
