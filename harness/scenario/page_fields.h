#pragma once

#include <optional>

#include "harness/scenario/text.h"

namespace pmusim {

// A field of perf_event_mmap_page.
struct PageField {
  unsigned offset = 0;          // in bytes
  unsigned size = 0;            // in bytes
  std::optional<unsigned> bit;  // of a one-bit field, within those bytes
  bool is_signed = false;
};

// A field's name, or a number: the offset of an unsigned 32-bit field, such as a patch may add.
// Throws InputError.
PageField find_page_field(const Text& name);

}  // namespace pmusim
