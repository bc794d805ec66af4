#pragma once

#include <filesystem>
#include <vector>

namespace pmusim::kernels {

// Lets `added` objects replace or wrap what `shared` ones define, without compiling those again.
// Returns `shared`, with a copy in `scratch` for each that defines a symbol that an added object
// defines too. In the copy, its name starts with "shared_".
std::vector<std::filesystem::path> rename_replaced(std::vector<std::filesystem::path> shared,
                                                   const std::vector<std::filesystem::path>& added,
                                                   const std::filesystem::path& scratch);

}  // namespace pmusim::kernels
