#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/machine/setup.h"
#include "harness/oracle/checks/checker.h"

namespace pmusim::capi {

// Runs the checks, and puts their violations into words while the events still have their names.
class Findings : public record::Sink {
 public:
  struct Finding {
    std::string_view check;
    std::string message;
  };

  Findings(const Setup& setup, const DebugInfo& debug_info);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  void collect(std::string_view when);

  const std::vector<Finding>& all() const { return findings_; }
  const std::vector<Violation>& violations() const { return checker_.violations(); }
  bool has_violations(EventIndex event) const;

 private:
  const DebugInfo& debug_info_;
  Checker checker_;
  std::size_t collected_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace pmusim::capi
