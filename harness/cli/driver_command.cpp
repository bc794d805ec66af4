#include <fmt/format.h>

#include <boost/json/value_from.hpp>

#include "harness/cli/commands.h"
#include "harness/report/json_line.h"
#include "harness/run/images.h"

namespace pmusim::cli {
namespace {

Status build_driver(const Options& options) {
  Images images(options.image);
  const DriverImage& image = images.get(Scenario{});
  const boost::json::object object{{"kernel", image.kernel},
                                   {"patches", boost::json::value_from(image.patches)},
                                   {"hash", image.files.hash},
                                   {"image", image.files.elf.string()},
                                   {"sources", image.files.sources.string()}};
  print_output(options.json ? json_line(object)
                            : fmt::format("{}\n{}\n", image.kernel, image.files.elf.string()));
  return Status::passed;
}

}  // namespace

CommandInfo describe_driver_build() {
  return {"driver build", "", "Build the driver image ahead of time", driver_options_and({}),
          build_driver};
}

}  // namespace pmusim::cli
