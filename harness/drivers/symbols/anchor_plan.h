#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/drivers/symbols/anchor_matcher.h"
#include "harness/drivers/symbols/driver_code.h"
#include "harness/drivers/symbols/marked_regions.h"

namespace pmusim {

struct ResolvedAnchor::Plan {
  Plan(const Anchor& written, std::vector<std::uint32_t> addresses, const Image& image,
       const DebugInfo& info);

  // Whether the anchor's function is among these frames, inlined or not.
  bool is_in_function(std::span<const Address> stack);
  bool leads_to_callee(Address trampoline) const;
  // Whether the stack, or this static call, is in a call of the function that the anchor names.
  bool is_part_of_callee(std::span<const Address> stack, const symbols::Region& call) const;

  Anchor anchor;
  std::vector<std::uint32_t> msrs;
  const DebugInfo& debug_info;
  symbols::DriverCode code;
  symbols::MarkedRegions marked;
  std::vector<Address> marks;
  std::string why_absent;
  std::unordered_map<Address, bool> in_function;
};

}  // namespace pmusim
