#pragma once

#include <functional>
#include <string>

#include "harness/drivers/image/image.h"
#include "harness/drivers/symbols/anchor_matcher.h"
#include "harness/support/files.h"

namespace pmusim {

// The image of tests/driver, built once. Its registers and counters all read as zero.
class Bench {
 public:
  static Bench& get();

  Image& image() { return image_; }
  const DebugInfo& debug_info() const { return debug_info_; }
  // The first line of intel/core.c that holds the text.
  static int line_of(const std::string& text);

  // Calls a function, with 3 as its argument, and shows each point and armed mark.
  void run(const std::string& function, unsigned activation,
           const std::function<void(const Visit&)>& on_visit);
  long stage() const;

 private:
  Bench();

  TemporaryDirectory directory_;
  Image image_;
  DebugInfo debug_info_;
};

}  // namespace pmusim
