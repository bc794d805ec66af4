#include "harness/review/outputs/reply.h"

#include <fmt/format.h>

#include <filesystem>

#include "harness/report/prose.h"
#include "harness/review/outputs/reproducer_file.h"
#include "harness/support/strings.h"

namespace pmusim::review {
namespace {

constexpr std::size_t kReplyValueColumn = 10;  // as in the report of a run

// Of an absolute path, or one that leads out of the current directory, only its last part.
std::string without_folders(const std::string& name) {
  std::filesystem::path path = std::filesystem::path(name).lexically_normal();
  path = path.has_filename() ? path : path.parent_path();
  return name.starts_with('/') || name.starts_with("../") ? path.filename().string() : name;
}

// The name is "Linux RELEASE (ORIGIN)".
std::string kernel_for_reply(const std::string& kernel) {
  const std::size_t open = kernel.find(" (");
  return open == std::string::npos || !kernel.ends_with(')')
             ? kernel
             : fmt::format("{} ({})", kernel.substr(0, open),
                           without_folders(kernel.substr(open + 2, kernel.size() - open - 3)));
}

// From the first `from`, without it, to the last `to`, with its newline.
std::string part_of(const std::string& report, std::string_view from, std::string_view to) {
  const std::size_t start = report.find(from);
  const std::size_t end = report.rfind(to);
  return start == std::string::npos || end == std::string::npos || end < start + from.size()
             ? ""
             : report.substr(start + from.size(), end + 1 - start - from.size());
}

// wrapped() lets a long file name pass the margin.
std::string within_margin(std::string_view text) {
  std::string narrow;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    while (width_of(line) > kColumns) {
      std::size_t length = kColumns;
      while (width_of(line.substr(0, length + 1)) <= kColumns) {
        ++length;
      }
      narrow.append(line.substr(0, length)).append("\n");
      line.remove_prefix(length);
    }
    narrow.append(line).append("\n");
  }
  return narrow;
}

std::string labelled(std::string_view label, std::string_view text) {
  return wrapped(fmt::format("{:{}}", label, kReplyValueColumn), text, kReplyValueColumn);
}

}  // namespace

std::string reply_text(const PatchReview& review, const PatchFailure& failure, bool is_patchs_fault,
                       const std::string& run_report) {
  std::string text = wrapped(
      "",
      fmt::format("On simulated PMU hardware, pmusim's `{}` check fails with this patch{}: {}.",
                  failure.check,
                  is_patchs_fault ? "" : ", by a bug that the kernel has without it too",
                  trimmed(failure.message)),
      0);
  text += '\n' + labelled("patch:", fmt::format("{}/{} {}", review.patch, review.patches,
                                                without_folders(review.subject)));
  text += labelled("kernel:", kernel_for_reply(review.kernel));
  const std::string hardware = part_of(run_report, "\nhardware: ", "\nreplay:\n");
  text += hardware.empty() ? labelled("hardware:", without_folders(failure.cpu))
                           : "hardware: " + hardware;
  const std::string steps = part_of(run_report, "\n\n", "\nkernel: ");
  text += '\n' + steps;
  text += wrapped("",
                  fmt::format("To replay it, save the scenario below as failure.yaml, and run this "
                              "in a tree that has {}:",
                              review.patch == 1 ? "the patch" : "the series up to this patch"),
                  0);
  text += "\n  pmusim run failure.yaml --kernel .\n\n";
  return within_margin(text) + scenario_for_mail(failure.scenario);
}

}  // namespace pmusim::review
