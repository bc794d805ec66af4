#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/report/record_text.h"

namespace pmusim {

// The part of a run that a reviewer compares. It leaves out all that varies with the compiler or
// the point release: cycles, addresses, line numbers, reads of registers, and the boot.
class GoldenTrace : public record::Sink {
 public:
  explicit GoldenTrace(const Setup& setup);

  void take(const record::Stamp& stamp, const record::Record& record) override;
  // `release` is the kernel's, and empty for a driver in C.
  std::string text(const std::string& release) const;

 private:
  const Setup& setup_;
  RecordText words_;
  std::vector<unsigned> indents_;  // on each CPU
  std::vector<std::string> lines_;
  bool has_booted_ = false;
};

bool is_in_goldens(const Setup& setup, const record::Record& record);

// Where lines repeat but for the values after their `=`, keeps the first round and the last, and
// a digest of those between.
std::string folded(const std::vector<std::string>& lines);

// X/scenarios/a/b.yaml has X/traces/a/b.trace. Any other scenario has its golden beside it.
std::filesystem::path golden_path(const std::filesystem::path& scenario);

struct GoldenComparison {
  std::string difference;   // a unified diff from the stored golden; empty if they agree
  std::string release;      // that the stored one was written on; empty if it does not say
  bool is_partial = false;  // format 1 has no digests of the rounds that it folds
};

// Throws InputError if the file is no golden trace.
GoldenComparison compare_with_golden(const std::filesystem::path& golden, const std::string& text);

}  // namespace pmusim
