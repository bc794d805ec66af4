#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/search/triage/diagnose.h"

namespace pmusim::causes {

// The scenarios of scenarios/findings/, which are built in, and those in the user's folders. Each
// makes the cause of its own failure known, and so does each of its cases that has `fails`.
class KnownFindings {
 public:
  struct Example {
    std::string name;  // of its file, without the extension
    std::filesystem::path file;
    Node document;
    std::optional<Cause> cause;  // once studied, if it fails on this driver
  };

  // Throws InputError for a folder or a scenario that cannot be read.
  explicit KnownFindings(const std::vector<std::filesystem::path>& folders = {});

  // Runs each once, so no Runner may exist. What this driver or platform cannot run stays
  // unknown. If `should_stop` says so, the rest stay unknown too.
  void study(const Testbed& testbed, const std::function<bool()>& should_stop = {});

  std::optional<std::string> name_of(const Cause& cause) const;
  const std::vector<Example>& examples() const { return examples_; }

 private:
  void add(const Node& document, const std::filesystem::path& file);

  std::vector<Example> examples_;
};

}  // namespace pmusim::causes
