#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/run/schedules/tally.h"
#include "harness/search/coverage/blocks.h"

namespace pmusim {

// What the first so many units of a search have come to.
struct Progress {
  std::uint64_t units = 0;
  std::map<std::size_t, Tally> tallies;  // by variant
  std::uint64_t schedules = 0;
  std::uint64_t failing = 0;
  std::uint64_t idle = 0;
  std::set<coverage::Block> blocks;
  double seconds = 0;

  void add(std::size_t variant, const Tally& tally);
};

boost::json::value tally_json(const Tally& tally);
Tally tally_from(const boost::json::value& json);

// `identity` names the search, so that no other goes on from it. Both throw InputError.
void save_progress(const std::filesystem::path& file, const std::string& identity,
                   const Progress& progress);
Progress load_progress(const std::filesystem::path& file, const std::string& identity);

}  // namespace pmusim
