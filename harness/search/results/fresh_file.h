#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace pmusim {

// Writes under the first of `name(1)`, `name(2)` and so on that is free, or has these contents
// already. It replaces nothing, even if other processes write there too. Throws InputError.
std::filesystem::path write_fresh_file(const std::filesystem::path& folder,
                                       const std::function<std::string(unsigned)>& name,
                                       std::string_view contents);

}  // namespace pmusim
