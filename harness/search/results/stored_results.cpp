#include "harness/search/results/stored_results.h"

#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <filesystem>
#include <utility>

#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

StoredResults results_in(const std::string& file) {
  StoredResults results;
  const std::string text = std::filesystem::exists(file) ? read_file(file) : "";
  if (trimmed(text).empty()) {
    results.losses.push_back(fmt::format("{} is missing or empty", file));
  }
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    const Place place{file, ++number};
    boost::json::error_code error;
    boost::json::value json = boost::json::parse(line, error);
    if (error == boost::json::error::incomplete && line.starts_with('{')) {
      results.losses.push_back(fmt::format("{} is cut short", file));
    } else if (!trimmed(line).empty()) {
      results.lines.push_back({place, std::move(json)});
    }
  }
  return results;
}

}  // namespace

std::vector<StoredResults> read_results(const std::vector<std::string>& files) {
  std::vector<StoredResults> results;
  results.reserve(files.size());
  for (const std::string& file : files) {
    results.push_back(results_in(file));
  }
  return results;
}

}  // namespace pmusim
