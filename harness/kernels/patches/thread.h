#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/kernels/patches/mail.h"

namespace pmusim::kernels {

struct ChosenPatches {
  std::vector<Mail> patches;       // in the order to apply them, their subjects without tags
  std::vector<std::string> notes;  // on all that is left out
  std::optional<InputError> gap;   // says which patch is missing after these
};

// The newest version of each series among the mails, without cover letters and replies.
ChosenPatches choose_patches(const std::vector<Mail>& mails);

}  // namespace pmusim::kernels
