#pragma once

#include <optional>

#include "harness/programs/server/description.h"

namespace pmusim::capi {

// Answers requests for one machine, until the other end is closed. If no description is given, the
// first request has it. This process can do little else afterwards; see support/confinement.h.
void serve(int socket, const std::optional<Description>& given = {});

}  // namespace pmusim::capi
