#pragma once

#include <deque>
#include <exception>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/kernels/builder.h"
#include "harness/machine/driver.h"
#include "harness/run/image_request.h"
#include "harness/run/outcome.h"
#include "harness/scenario/scenario.h"

// Finds or builds the driver that a scenario runs on.
namespace pmusim {

struct CDriver {
  std::vector<std::string> flags;
  std::string caveat;  // of a rendering: what it is not
};

struct DriverImage {
  DriverFiles files;
  std::string kernel;   // for reports
  std::string release;  // "7.3.8"; empty for a driver in C
  std::vector<std::string> patches;
  std::optional<CDriver> c_driver;  // if so, `kernel` is its name
  kernels::PatchReach reach;
  kernels::BrokenFiles broken_files;  // outside the image, by earlier patches of the series
  // Why no run can say anything of the patches, as they change only code that is not in the image.
  std::optional<std::string> why_untested;
  std::vector<std::string> caveats;  // for the verdict
  std::filesystem::path stock;       // the tree before fixes and patches; empty if it has none
  std::vector<std::string> left_out_fixes;
};

// "KERNEL lacks FEATURE", if the driver does not have all that the scenario `needs`.
std::optional<std::string> unmet_need(const Scenario& scenario, const DriverImage& image,
                                      const Driver& driver);

// A skip, or an inconclusive outcome, if running the scenario on this image would show nothing.
std::optional<Outcome> outcome_without_a_run(const Scenario& scenario, const DriverImage& image,
                                             const Driver& driver);

// Builds each distinct image once. That starts programs, so a confined process cannot do it.
class Images {
 public:
  explicit Images(ImageRequest request) : request_(std::move(request)) {}

  // The image lives as long as this object. Throws InputError, PatchError and BuildError.
  // The last is a kernels::ServicesError or a kernels::EarlierPatchError if the patches after
  // `earlier_patches` are not at fault.
  const DriverImage& get(const Scenario& scenario);

 private:
  using Words = std::vector<std::string>;

  // The patches of a scenario's kernel: all, and those that are not judged now.
  struct PatchLists {
    Words all;
    Words earlier;
  };

  const PatchLists& patch_lists(const Scenario& scenario);
  const DriverImage& judged_kernel(const Scenario& scenario, const PatchLists& patches);
  const DriverImage& get_c_driver(const Scenario& scenario);
  const DriverImage& get_kernel(const Scenario& scenario);
  const DriverImage& built_kernel(const Scenario& scenario, const Words& patches,
                                  const Words& fixes);
  const DriverImage* kernel_if_it_builds(const Scenario& scenario, const Words& patches,
                                         const Words& fixes);
  bool fails_to_build(const Scenario& scenario, const Words& patches);
  bool have_same_code(const DriverImage& one, const DriverImage& other);
  std::optional<std::string> why_untested(const Scenario& scenario, const DriverImage& image,
                                          const Words& earlier);

  ImageRequest request_;
  std::map<Words, DriverImage> built_;
  std::map<Words, std::exception_ptr> failed_;
  std::map<Words, PatchLists> patch_lists_;                        // by the scenario's own patches
  std::map<std::pair<std::string, std::string>, bool> same_code_;  // by two images' hashes
  std::filesystem::path event_lists_;  // once a driver in C has needed them
  std::deque<DriverImage> given_;      // with what holds for one scenario alone
};

}  // namespace pmusim
