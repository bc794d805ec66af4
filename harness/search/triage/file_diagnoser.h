#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/images.h"
#include "harness/search/triage/attributor.h"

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
    std::size_t kernel = 0;  // among those that get fixes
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
  Attributor attributor_for(const Input& input);
  Cause shrunk_description(const Input& input, const recheck::Failure& failure);
  std::optional<std::string> known_without_patches(const Input& input,
                                                   const recheck::Failure& failure);

  ImageRequest request_;
  Images images_;
  Images unpatched_images_;
  KnownFindings known_;
  std::vector<ImageRequest> kernels_;
  std::optional<FixedKernels> fixed_kernels_;
  std::optional<model::Platform> platform_;
  std::optional<Driver> driver_;
};

}  // namespace pmusim::causes
