#include "harness/cli/hunt_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "harness/cli/fresh_file.h"
#include "harness/cli/hunt_json.h"
#include "harness/support/descriptor.h"

namespace pmusim::cli {

HuntFiles::HuntFiles(std::filesystem::path folder)
    : folder_(std::move(folder)), token_(fmt::format("{:08x}", std::random_device()())) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error || access(folder_.c_str(), W_OK) != 0) {
    throw InputError({folder_.string()}, "cannot write into this folder: " +
                                             (error ? error.message() : last_system_error()));
  }
}

std::filesystem::path HuntFiles::write(const std::string& stem,
                                       const boost::json::value& failure) const {
  const auto name = [&](unsigned number) {
    return number == 1 ? stem + ".yaml" : fmt::format("{}-{}.yaml", stem, number);
  };
  return write_fresh_file(folder_, name, failure.at("scenario").as_string());
}

void HuntFiles::keep_so_far(const boost::json::object& sum) {
  for (const boost::json::value& finding : sum.at("findings").as_array()) {
    if (!is_new_finding(finding)) {
      continue;
    }
    const std::string cause(finding.at("cause").as_string());
    const std::string scenario(finding.at("scenario").as_string());
    Draft& draft = drafts_[cause];
    if (std::exchange(draft.scenario, scenario) != scenario) {
      std::error_code ignored;
      std::filesystem::remove(
          std::exchange(draft.file, write(fmt::format("{}.draft-{}", cause, token_), finding)),
          ignored);
    }
  }
}

void HuntFiles::publish(boost::json::object& sum) {
  for (boost::json::value& finding : sum.at("findings").as_array()) {
    if (is_new_finding(finding)) {
      const std::filesystem::path file =
          write(std::string(finding.at("cause").as_string()), finding);
      finding.as_object()["file"] = file.string();
    }
  }
  for (boost::json::value& failure : sum.at("unverified").as_array()) {
    const std::filesystem::path file =
        write("unverified-" + std::string(failure.at("check").as_string()), failure);
    failure.as_object()["file"] = file.string();
  }
  for (const auto& [cause, draft] : std::exchange(drafts_, {})) {
    std::error_code ignored;
    std::filesystem::remove(draft.file, ignored);
  }
}

}  // namespace pmusim::cli
