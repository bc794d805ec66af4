#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <vector>

#include "harness/support/error.h"

// Reads what the shards of a search printed with --json.
namespace pmusim {

// One file. Reading it once lets it be a pipe.
struct StoredResults {
  struct Line {
    Place place;
    boost::json::value json;  // null if the line is no JSON
  };

  std::vector<Line> lines;
  std::vector<std::string> losses;  // in words, if the file is missing, empty or cut short
};

// Throws InputError for a file that is there but cannot be read.
std::vector<StoredResults> read_results(const std::vector<std::string>& files);

}  // namespace pmusim
