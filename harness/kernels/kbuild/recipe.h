#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/toolchain/toolchain.h"
#include "harness/kernels/builder.h"

namespace pmusim::kernels {

struct ListedFile {
  std::string path;
  toolchain::Role role = toolchain::Role::driver;
  bool is_optional = false;
};

// What pmusim brings to a build. The texts outlive the recipe.
struct Recipe {
  std::string_view config;                                // kernel.config
  std::string_view objects;                               // objects.list
  std::string_view sections;                              // image.lds
  std::string_view missing;                               // missing.list
  std::map<std::string_view, std::string_view> services;  // C files and headers, by name

  // What the resctrl image adds to those two.
  std::string_view resctrl_objects;
  std::map<std::string_view, std::string_view> resctrl_services;

  std::vector<ListedFile> listed_files() const;
  std::vector<ListedFile> resctrl_files() const;
  std::set<std::string> left_out_files() const;
  std::string digest(bool with_resctrl) const;
};

// The files of harness/drivers/linux/services and harness/drivers/linux/resctrl.
Recipe embedded_recipe();

// build(), with another recipe or in another cache.
BuiltImage build(const Request& request, const Recipe& recipe, const std::filesystem::path& cache);

}  // namespace pmusim::kernels
