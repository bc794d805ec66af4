#pragma once

#include "harness/run/image_request.h"

// Makes a patch of what the user has not committed yet.
namespace pmusim {

// Leaves a request with patches as it is. Otherwise the tree is the one that `kernel` names, or the
// one that the current directory is in. The kernel becomes DIR@COMMIT, and the one patch a file in
// the cache, so both keep their meaning when the user edits on. Throws InputError if there is no
// such tree, or nothing in it has changed.
ImageRequest with_uncommitted_changes(ImageRequest request);

}  // namespace pmusim
