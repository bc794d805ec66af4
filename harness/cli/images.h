#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cli/options.h"
#include "harness/cli/patch_options.h"
#include "harness/drivers/linux/builder/builder.h"
#include "harness/machine/driver.h"
#include "harness/report/run_report.h"
#include "harness/scenario/scenario.h"

namespace pmusim::cli {

struct DriverImage {
  DriverFiles files;
  std::string kernel;  // for reports
  std::vector<std::string> patches;
  std::optional<CDriver> c_driver;  // if so, `kernel` is its name
  linux_builder::PatchReach reach;
};

// "KERNEL lacks FEATURE", if the driver does not have all that the scenario `needs`.
std::optional<std::string> unmet_need(const Scenario& scenario, const DriverImage& image,
                                      const Driver& driver);

// Builds the image that a scenario and the options ask for, once for each distinct request.
class Images {
 public:
  explicit Images(const Options& options) : options_(options) {}

  // --kernel replaces the scenario's, and --patch comes after its patches. A driver in C ignores
  // both, and takes --cflag after its `cflags`.
  const DriverImage& get(const Scenario& scenario);

 private:
  const DriverImage& get_c_driver(const Scenario& scenario);

  const Options& options_;
  std::map<std::vector<std::string>, DriverImage> built_;
  std::map<std::vector<std::string>, std::exception_ptr> failed_;
};

}  // namespace pmusim::cli
