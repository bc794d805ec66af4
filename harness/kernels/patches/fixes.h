#pragma once

#include <string>
#include <vector>

#include "harness/kernels/patches/coccinelle.h"

// Applies pmusim's own rules, which were written for one kernel and may not suit another.
namespace pmusim::kernels {

// Applies them in order, and returns the names of those that it left out since some part of them
// found nothing to edit. Most of spatch's time goes into parsing C, so it runs on all at once.
std::vector<std::string> apply_fixes(const std::vector<Patch>& fixes, const Coccinelle& coccinelle,
                                     Snapshot& tree);

// Applies a user's rule to `fixed`. Throws PatchError if a part of it edits `stock` but not that.
void apply_rule_over_fixes(const Patch& rule, const Coccinelle& coccinelle, const Snapshot& stock,
                           Snapshot& fixed, const Progress& progress);

// Whether the fix adds a name that the compiler complains of, or names the function at fault.
bool is_named_in_errors(const Patch& fix, std::string_view errors);

}  // namespace pmusim::kernels
