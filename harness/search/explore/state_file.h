#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "harness/run/schedules/shard.h"
#include "harness/search/explore/unit_sum.h"

namespace pmusim {

// Keeps a search's progress in the user's file, or else in the cache until the search ends by
// itself.
class StateFile {
 public:
  // Throws InputError if the user's file is of another search, or cannot be written.
  StateFile(const std::optional<std::filesystem::path>& users_file, const std::string& identity,
            Shard shard);

  const Progress& start() const { return start_; }
  // A search that resumes by itself ends at the same schedule as if nothing had stopped it.
  SearchBudget rest_of(SearchBudget budget) const;

  void save_now_and_then(const Progress& settled);
  void finish(const SearchEnd& end);

 private:
  void save(const Progress& progress) const;

  bool is_users_;
  std::string identity_;
  std::filesystem::path file_;
  Progress start_;
  std::chrono::steady_clock::time_point saved_ = std::chrono::steady_clock::now();
};

}  // namespace pmusim
