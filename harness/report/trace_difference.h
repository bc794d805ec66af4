#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/report/compared_trace.h"

namespace pmusim {

struct ComparedRun {
  std::string kernel;
  std::vector<std::string> patches;
  std::filesystem::path sources;
  std::string verdict;
  std::string reason;
  std::vector<std::string> failed_checks;
  ComparedTrace trace;
};

// Where two runs of one scenario first do something different.
class TraceDifference {
 public:
  TraceDifference(const ComparedRun& old_run, const ComparedRun& new_run);

  bool exists() const { return exists_; }
  std::string text(const std::string& label, bool shows_cpus) const;
  boost::json::object json() const;

 private:
  const ComparedTrace::Line* line_of(const ComparedRun& run) const;
  const std::vector<SourceFrame>& stack_of(const ComparedRun& run) const;
  const SourceFrame* last_shared_frame(const ComparedRun& run) const;
  std::size_t start_of_context() const;
  unsigned step() const;
  std::string place_text(std::string_view side, const ComparedRun& run) const;
  boost::json::object side_json(const ComparedRun& run) const;

  const ComparedRun& old_;
  const ComparedRun& new_;
  std::size_t index_ = 0;  // of the first line that differs
  bool exists_ = false;
};

}  // namespace pmusim
