#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Builds drivers that are written to kit/pmusim.h, and keeps their images in the cache.
namespace pmusim::c_builder {

struct BuiltDriver {
  std::filesystem::path elf;
  std::filesystem::path sources;
  std::string hash;
};

// Both throw BuildError, with the compiler's message if that is the cause.
BuiltDriver build_file(const std::filesystem::path& source, const std::vector<std::string>& flags);
BuiltDriver build_built_in(std::string_view name, const std::vector<std::string>& flags);

}  // namespace pmusim::c_builder
