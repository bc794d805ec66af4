#include "harness/kernels/kbuild/replacements.h"

#include <fmt/format.h>

#include <set>
#include <string>

#include "harness/drivers/toolchain/elf_file.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

std::set<std::string> definitions_in(const fs::path& object) {
  const ElfFile file(object);
  std::set<std::string> names;
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (symbol.is_defined && !symbol.is_local && !symbol.is_weak) {
      names.emplace(symbol.name);
    }
  }
  return names;
}

}  // namespace

std::vector<fs::path> rename_replaced(std::vector<fs::path> shared,
                                      const std::vector<fs::path>& added, const fs::path& scratch) {
  std::set<std::string> taken;
  for (const fs::path& object : added) {
    taken.merge(definitions_in(object));
  }
  for (std::size_t i = 0; i < shared.size() && !taken.empty(); ++i) {
    std::vector<std::string> arguments = {"objcopy"};
    for (const std::string& name : definitions_in(shared[i])) {
      if (taken.contains(name)) {
        arguments.push_back(fmt::format("--redefine-sym={0}=shared_{0}", name));
      }
    }
    if (arguments.size() > 1) {
      const fs::path copy = scratch / fmt::format("shared-{}.o", i);
      arguments.insert(arguments.end(), {shared[i], copy});
      run_or_throw(isolated_command(arguments, scratch), {{shared[i]}, scratch},
                   "cannot rename a service");
      shared[i] = copy;
    }
  }
  return shared;
}

}  // namespace pmusim::kernels
