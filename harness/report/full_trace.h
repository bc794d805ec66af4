#pragma once

#include <string>

#include "harness/machine/driver.h"
#include "harness/report/record_text.h"

namespace pmusim {

// Every record on a line, with its cycle, its CPU, its fields and its place in the driver.
class FullTrace : public record::Sink {
 public:
  FullTrace(const Setup& setup, Driver& driver);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  std::string& text() { return text_; }

 private:
  const Setup& setup_;
  Driver& driver_;
  RecordText words_;
  std::vector<unsigned> depths_;  // of activations, on each CPU
  std::string text_;
};

}  // namespace pmusim
