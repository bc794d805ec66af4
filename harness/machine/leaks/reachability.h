#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/drivers/image/image.h"

// Finds the blocks of memory that no chain of pointers leads to, as kmemleak does.
namespace pmusim {

struct LiveBlock {
  Address start = 0;
  std::uint64_t size = 0;
  bool is_event = false;
};

// Two kinds of pointer do not hold the address of the memory that they stand for.
struct PointerForms {
  Address percpu_template = 0;  // a per-CPU pointer is this plus an offset
  Address first_page = 0;       // where the `struct page` of address 0 would be
  std::uint64_t page_struct_bytes = 1;
};

class Reachability {
 public:
  // `blocks` ascend, and were allocated since the image's outermost checkpoint. All memory outside
  // them is a root. Of the result, those that no other lost block points to come first.
  std::vector<LiveBlock> lost_among(std::span<const LiveBlock> blocks, const Image& image,
                                    const PointerForms& forms);

 private:
  // The roots that led to blocks last time. In a search they nearly always do so again, which saves
  // reading all the others. The result does not depend on them.
  std::vector<Address> useful_roots_;
};

}  // namespace pmusim
