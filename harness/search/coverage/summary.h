#pragma once

#include <boost/describe/class.hpp>
#include <boost/json/object.hpp>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

// The contents of coverage's JSON. It lists what did not run, so uniting is intersecting.
namespace pmusim::coverage {

struct FileSummary {
  std::size_t lines = 0;  // that start a statement, outside start-up code
  std::set<int> not_run;
  std::set<std::string> functions_not_entered;
};

struct LineNotRun {
  std::string file;
  int line = 0;
  bool deletion = false;
  std::string function;
  std::string text;

  bool operator<(const LineNotRun& other) const {
    return std::tie(file, line) < std::tie(other.file, other.line);
  }
};
BOOST_DESCRIBE_STRUCT(LineNotRun, (), (file, line, deletion, function, text))

struct PatchSummary {
  std::size_t lines = 0;  // with code
  std::set<LineNotRun> not_run;
  std::size_t lines_without_code = 0;
  std::vector<std::string> files_left_out;
};

struct Summary {
  std::map<std::string, FileSummary> files;
  std::optional<PatchSummary> patch;
};

boost::json::object summary_json(const Summary& summary);
Summary read_summary(const boost::json::object& object);  // throws InputError

}  // namespace pmusim::coverage
