#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/cli/patch_options.h"
#include "harness/kernels/builder.h"
#include "harness/machine/driver.h"
#include "harness/report/run_report.h"
#include "harness/scenario/scenario.h"

namespace pmusim::cli {

struct DriverImage {
  DriverFiles files;
  std::string kernel;  // for reports
  std::vector<std::string> patches;
  std::optional<CDriver> c_driver;  // if so, `kernel` is its name
  kernels::PatchReach reach;
  // Why no run can say anything of the patches, as they change only code that is not in the image.
  std::optional<std::string> why_untested;
  std::vector<std::string> caveats;  // for the verdict
};

// "KERNEL lacks FEATURE", if the driver does not have all that the scenario `needs`.
std::optional<std::string> unmet_need(const Scenario& scenario, const DriverImage& image,
                                      const Driver& driver);

// Builds the image that a scenario and the options ask for, once for each distinct request.
class Images {
 public:
  explicit Images(const Options& options) : options_(options) {}

  // --kernel replaces the scenario's, and --patch comes after its patches. A driver in C has no use
  // for either, and takes --cflag after its `cflags`.
  const DriverImage& get(const Scenario& scenario);

 private:
  using Words = std::vector<std::string>;

  const DriverImage& get_c_driver(const Scenario& scenario);
  const DriverImage& get_kernel(const Scenario& scenario);
  const DriverImage& built_kernel(const Scenario& scenario, const Words& patches);
  const DriverImage* kernel_if_it_builds(const Scenario& scenario, const Words& patches);
  std::optional<std::string> why_untested(const Scenario& scenario, const DriverImage& image,
                                          const Words& earlier);
  void check_cflags();

  const Options& options_;
  std::map<Words, DriverImage> built_;
  std::map<Words, std::exception_ptr> failed_;
  std::deque<DriverImage> given_;  // with what holds for one scenario alone
  bool are_cflags_checked_ = false;
};

}  // namespace pmusim::cli
