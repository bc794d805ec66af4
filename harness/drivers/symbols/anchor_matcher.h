#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "harness/drivers/symbols/debug_info.h"
#include "harness/scenario/step.h"

namespace pmusim {

// A place that running code has come to.
struct Visit {
  enum class Kind : std::uint8_t {
    mark,  // not an interrupt point
    access,
    plain_point,
    before_rdpmc,
    after_rdpmc,
    before_rdmsr,
    after_rdmsr,
    before_wrmsr,
    after_wrmsr,
  };

  Kind kind;
  std::uint32_t msr = 0;
  unsigned activation = 0;         // tells a system call from the NMI inside it; never reused
  std::span<const Address> stack;  // Context::backtrace() of that activation
};

// An anchor, looked up in one image. Any kind but `anywhere`.
class ResolvedAnchor {
 public:
  // `msrs` are the addresses of the register that the anchor names, if it names one. Throws
  // InputError for what no kernel could satisfy, such as an ambiguous path suffix.
  ResolvedAnchor(const Anchor& anchor, std::vector<std::uint32_t> msrs, const Image& image,
                 const DebugInfo& debug_info);
  ~ResolvedAnchor();

  // Why this image can never reach it ("no function 'f'; did you mean 'g'?"); else empty.
  const std::string& why_absent() const;
  // These must be armed while an AnchorMatcher follows a step.
  std::span<const Address> marks() const;
};

// Follows one execution of a step and says when it is at the anchor.
class AnchorMatcher {
 public:
  explicit AnchorMatcher(const ResolvedAnchor& anchor);

  // To be given every interrupt point and armed mark, in order. True once, and never for a mark:
  // an anchor between two points stands at the later one, which no interrupt can tell apart.
  bool arrives(const Visit& visit);
  // The activation has returned. True if the anchor lay after its last point.
  bool arrives_at_end_of(unsigned activation);
  std::uint64_t passes() const;  // so far, for "hit 3 of 2" messages
};

}  // namespace pmusim
