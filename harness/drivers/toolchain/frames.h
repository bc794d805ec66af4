#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmusim::toolchain {

// Follows a function's CFI. Even with frame pointers on, leaves, prologues and epilogues have no
// frame, so it lists those stretches in .pmusim.frameless for backtraces to get past them.
class FrameTracker {
 public:
  // Appends to `output`, after the directive.
  void follow(std::string_view directive, std::string_view arguments, std::string& output);

  bool is_frameless() const { return frame_.is_frameless; }

 private:
  struct Frame {
    bool is_frameless = false;  // the canonical frame address is %rsp plus `offset`
    int offset = 0;

    bool operator==(const Frame&) const = default;
  };

  Frame frame_after(std::string_view directive, std::string_view arguments);

  Frame frame_;
  std::vector<Frame> remembered_;
  int labels_ = 0;
};

}  // namespace pmusim::toolchain
