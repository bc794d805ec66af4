#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/run/images.h"
#include "harness/search/triage/known_findings.h"

// `diagnose`: whether a scenario fails by a known finding, and if not, by what cause.
namespace pmusim::causes {

struct Diagnosis {
  Outcome outcome;
  std::optional<Cause> cause;
  std::optional<std::string> known;
};

class FileDiagnoser {
 public:
  struct Input {
    Node document;
    Scenario scenario;
    const DriverImage* unpatched = nullptr;
    const DriverImage* image = nullptr;
  };

  FileDiagnoser(const ImageRequest& request, KnownFindings known);

  // Builds the file's images. A process cannot do that once it has run a driver, so all files must
  // be prepared before the first is examined.
  Input prepare(const std::filesystem::path& file);
  Diagnosis examine(const Input& input);

 private:
  static constexpr unsigned kMostCpus = 16;

  Testbed load(const DriverImage& image);
  static Outcome run(const Input& input, const Testbed& testbed);

  Images images_;
  Images unpatched_images_;
  KnownFindings known_;
  model::Platform platform_{kMostCpus};
  std::optional<Driver> driver_;
  std::string studied_;  // the hash of the image on which the known findings were run
};

}  // namespace pmusim::causes
