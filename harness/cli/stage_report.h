#pragma once

#include <boost/json/object.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/cli/batch.h"
#include "harness/report/exports/test_result.h"

namespace pmusim::cli {

// The kernel after some of a series' patches.
struct Stage {
  std::size_t number = 0;  // 0 is the base
  std::size_t last_number = 0;
  std::string subject;
  std::vector<std::string> patches;
};

// A check, and the event that it fails on, if any.
struct FailedCheck {
  std::string check;
  std::string event;

  bool operator==(const FailedCheck&) const = default;
};

// What earlier stages have shown.
struct History {
  std::map<std::string, std::vector<FailedCheck>> failed_checks;  // when each last had a verdict
  std::map<std::string, std::string> verdicts;
  std::set<std::string> errors;
};

// The answers of one stage, beside those before it.
class StageReport {
 public:
  StageReport(const Stage& stage, History& history) : stage_(stage), history_(history) {}

  void add(const Origin& origin, const Answer& answer);  // which must be in JSON

  // A failure counts if this patch brought it, or if it is still there at the end.
  Status status_for_series() const;
  bool has_unapplied_patch() const;

  std::string text(const Options& options) const;
  std::string json_lines() const;
  exports::TestSuite suite() const;
  const std::string& errors() const { return errors_; }

 private:
  struct Entry {
    Origin origin;
    Answer answer;
    boost::json::object json;
    std::string problem;  // why it could not be run
    std::vector<std::string> fixed;
    std::vector<std::string> broken;
    std::string breakage;  // `broken` in words
    bool is_news = false;  // its verdict is not that of the stage before

    bool is_untested() const { return json.contains("patch_in_image"); }
  };

  void compare(Entry& entry);
  std::string title() const;
  std::string heading() const;
  std::vector<std::string> changes(const Entry& entry) const;

  const Stage& stage_;
  History& history_;
  std::vector<Entry> entries_;
  std::string errors_;
};

}  // namespace pmusim::cli
