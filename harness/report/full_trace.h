#pragma once

#include <string>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/report/record_text.h"

namespace pmusim {

// Every record on a line, with its cycle, its CPU and its place in the driver.
class FullTrace : public record::Sink {
 public:
  FullTrace(const Setup& setup, const DebugInfo& debug_info);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string& text() { return text_; }

 private:
  RecordText words_;
  const DebugInfo& debug_info_;
  std::vector<unsigned> depths_;  // of activations, on each CPU
  std::string text_;
};

}  // namespace pmusim
