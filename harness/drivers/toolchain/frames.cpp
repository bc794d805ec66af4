#include "harness/drivers/toolchain/frames.h"

#include <fmt/core.h>

#include <cstdlib>

#include "harness/drivers/toolchain/syntax.h"

namespace pmusim::toolchain {

void FrameTracker::follow(std::string_view directive, std::string_view arguments,
                          std::string& output) {
  const Frame next = frame_after(directive, arguments);
  if (next == frame_) {
    return;
  }
  output += fmt::format(".Lpmusim_frame{}:\n", ++labels_);
  if (frame_.is_frameless) {
    output += fmt::format(
        ".pushsection .pmusim.frameless,\"a\"\n"
        ".long .Lpmusim_frame{}, .Lpmusim_frame{}, {}\n"
        ".popsection\n",
        labels_ - 1, labels_, frame_.offset);
  }
  frame_ = next;
}

FrameTracker::Frame FrameTracker::frame_after(std::string_view directive,
                                              std::string_view arguments) {
  const std::vector<std::string_view> fields = split_operands(arguments);
  const bool names_rsp = !fields.empty() && is_one_of(fields[0], {"7", "rsp", "%rsp"});
  const auto number = static_cast<int>(
      fields.empty() ? 0 : std::strtol(std::string(fields.back()).c_str(), nullptr, 0));
  Frame frame = frame_;
  if (directive == ".cfi_startproc") {
    frame = {true, 8};
  } else if (directive == ".cfi_endproc") {
    frame = {};
  } else if (directive == ".cfi_def_cfa") {
    frame = {names_rsp, number};
  } else if (directive == ".cfi_def_cfa_register") {
    frame.is_frameless = names_rsp;
  } else if (directive == ".cfi_def_cfa_offset") {
    frame.offset = number;
  } else if (directive == ".cfi_adjust_cfa_offset") {
    frame.offset += number;
  } else if (directive == ".cfi_remember_state") {
    remembered_.push_back(frame);
  } else if (directive == ".cfi_restore_state" && !remembered_.empty()) {
    frame = remembered_.back();
    remembered_.pop_back();
  }
  return frame;
}

}  // namespace pmusim::toolchain
