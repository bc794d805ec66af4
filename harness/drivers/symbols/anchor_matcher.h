#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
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
  // InputError for what no kernel could satisfy, such as an ambiguous path suffix. The image and
  // its DebugInfo must outlive this object, and it its matchers.
  ResolvedAnchor(const Anchor& anchor, std::vector<std::uint32_t> msrs, const Image& image,
                 const DebugInfo& debug_info);
  ~ResolvedAnchor();
  ResolvedAnchor(ResolvedAnchor&&) noexcept;

  // Why this image can never reach it ("unknown function 'f'; did you mean 'g'?"); else empty.
  const std::string& why_absent() const;
  // These must be armed while an AnchorMatcher follows a step.
  std::span<const Address> marks() const;

 private:
  friend class AnchorMatcher;
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

// Follows one execution of a step and says when it is at the anchor.
class AnchorMatcher {
 public:
  explicit AnchorMatcher(const ResolvedAnchor& anchor);
  ~AnchorMatcher();
  AnchorMatcher(AnchorMatcher&&) noexcept;
  AnchorMatcher& operator=(AnchorMatcher&&) noexcept;

  // To be given every interrupt point and armed mark, in order. True once, and never for a mark:
  // an anchor between two points stands at the later one, which no interrupt can tell apart.
  bool arrives(const Visit& visit);
  // The activation has returned. True if the anchor lay after its last point.
  bool arrives_at_end_of(unsigned activation);
  std::uint64_t passes() const { return passes_; }  // so far, for "hit 3 of 2" messages

 private:
  struct Activation;

  Activation& activation_of(unsigned id);
  void enter_block(Activation& activation, const Visit& visit);
  // With no visit, the activation has returned.
  void start_passes(Activation& activation, const Visit* visit);
  void end_passes(Activation& activation, const Visit* visit);
  void start_pass(Activation& activation, std::size_t region);
  void count_access(Activation& activation, const Visit& visit);
  void count_pass(Activation& activation);

  ResolvedAnchor::Plan* plan_;
  std::vector<Activation> activations_;
  std::uint64_t passes_ = 0;
};

}  // namespace pmusim
