#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pmusim::kernels {

// What a subject such as "Re: [RFC PATCH v2 1/3] perf: Fix" says.
struct Subject {
  std::string title;  // "perf: Fix"
  bool is_reply = false;
  bool is_tagged = false;  // as a patch
  bool is_rfc = false;
  bool is_resend = false;
  double version = 1;              // a small correction goes by v2.1
  std::optional<unsigned> number;  // 0 for a cover letter
  unsigned total = 0;
};

Subject parse_subject(std::string_view subject);

}  // namespace pmusim::kernels
