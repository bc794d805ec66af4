#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "harness/cli/options.h"
#include "harness/search/explore/campaign.h"

namespace pmusim::cli {

// Keeps a search's progress in the file of --state, or else in the cache until the search ends by
// itself; and shows it on standard error.
class SearchState {
 public:
  // `bounded_identity` is that of the same search with `hits: ends`.
  SearchState(const Options& options, const std::string& identity,
              const std::function<std::string()>& bounded_identity, Shard shard, double estimate);

  const Progress& start() const { return start_; }
  // A search that resumes by itself ends at the same schedule as if nothing had stopped it.
  SearchBudget rest_of(SearchBudget budget) const;

  void watch(const Progress& settled, std::uint64_t schedules);
  void finish(const CampaignResult& result);

 private:
  using Clock = std::chrono::steady_clock;

  void save(const Progress& progress) const;
  void show(const Progress& settled, std::uint64_t schedules);

  bool is_users_;
  std::filesystem::path file_;
  std::string identity_;
  double expected_;
  Progress start_;
  bool is_terminal_;
  bool has_open_line_ = false;
  Clock::time_point saved_ = Clock::now();
  Clock::time_point shown_ = Clock::now();
};

}  // namespace pmusim::cli
