#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "harness/kernels/builder.h"

// Builds a kernel with pmusim's own fixes, less those that do not compile in it.
namespace pmusim::kernels {

// It builds exactly what it is asked to.
struct PlainBuilder {
  std::function<BuiltImage(const Request&)> build;
  std::function<std::string(const Request&)> hash;  // of the image, which need not be built
};

// Throws as build() does. A patch that works only without the fixes gets a PatchError.
BuiltImage build_with_fixes(const Request& request, const PlainBuilder& plain,
                            const std::filesystem::path& cache);

}  // namespace pmusim::kernels
