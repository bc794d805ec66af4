#include "harness/search/hunt/failure_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "harness/search/results/fresh_file.h"
#include "harness/support/descriptor.h"

namespace pmusim::hunt {

FailureFiles::FailureFiles(std::filesystem::path folder)
    : folder_(std::move(folder)), token_(fmt::format("{:08x}", std::random_device()())) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error || access(folder_.c_str(), W_OK) != 0) {
    throw InputError({folder_.string()}, "cannot write into this folder: " +
                                             (error ? error.message() : last_system_error()));
  }
}

std::filesystem::path FailureFiles::write(const std::string& stem,
                                          const ReportedFailure& failure) const {
  const auto name = [&](unsigned number) {
    return number == 1 ? stem + ".yaml" : fmt::format("{}-{}.yaml", stem, number);
  };
  return write_fresh_file(folder_, name, failure.scenario);
}

void FailureFiles::keep_so_far(const HuntTotals& totals) {
  for (const Finding& finding : totals.findings) {
    if (!finding.is_new()) {
      continue;
    }
    Draft& draft = drafts_[finding.cause];
    if (std::exchange(draft.scenario, finding.scenario) != finding.scenario) {
      const std::filesystem::path file =
          write(fmt::format("{}.draft-{}", finding.cause, token_), finding);
      std::error_code ignored;
      std::filesystem::remove(std::exchange(draft.file, file), ignored);
    }
  }
}

void FailureFiles::publish(HuntTotals& totals) {
  for (Finding& finding : totals.findings) {
    if (finding.is_new()) {
      finding.file = write(finding.cause, finding).string();
    }
  }
  for (ReportedFailure& failure : totals.unverified) {
    failure.file = write("unverified-" + failure.check, failure).string();
  }
  for (const auto& [cause, draft] : std::exchange(drafts_, {})) {
    std::error_code ignored;
    std::filesystem::remove(draft.file, ignored);
  }
}

}  // namespace pmusim::hunt
