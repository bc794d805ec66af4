#include "harness/kernels/kbuild/borrower.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// What needs more is a subsystem, and each file costs a compilation.
constexpr std::size_t kMostLendingFiles = 6;

constexpr std::string_view kLibraryFolders[] = {"lib", "arch/x86/lib"};
constexpr std::string_view kLibraryFiles[] = {"mm/util.c", "kernel/time/time.c"};
constexpr std::string_view kOtherLendingFolders[] = {"kernel", "arch/x86/kernel",
                                                     "arch/x86/events"};
// The services keep tasks, locks and interrupts in their own way.
constexpr std::string_view kSimulatedFolders[] = {"kernel/sched", "kernel/locking", "kernel/rcu",
                                                  "kernel/irq"};

// The services fill in only a few members of a task.
constexpr std::string_view kCurrentTask[] = {"current_task", "const_current_task",
                                             "const_pcpu_hot"};

// These describe the code, or note that a warning was given, and are shared by a whole file.
constexpr std::string_view kSideTables[] = {"__bug_table", "__ex_table", ".data..once",
                                            ".data.once", ".export_symbol"};

// Without the last, a caller would count on the registers of a callee that a service may replace.
constexpr const char* kBorrowingFlags[] = {"-ffunction-sections", "-fdata-sections", "-fno-ipa-ra"};

bool is_library(std::string_view path) {
  return lies_under_any(path, kLibraryFolders) || is_among(path, kLibraryFiles);
}

bool may_lend(std::string_view path) {
  const bool is_test =
      contains(path, "/test") || contains(path, "_test") || contains(path, "kunit");
  return (is_library(path) || lies_under_any(path, kOtherLendingFolders)) && !is_test &&
         path.ends_with(".c") && !is_script(path) && !lies_under_any(path, kSimulatedFolders);
}

bool is_side_table(const ObjectGraph::Section& section) {
  return is_among(section.name, kSideTables) || section.name.starts_with(".discard");
}

// The instrumentation calls a hook before each access.
bool touches_memory(const ObjectGraph::Section& section) {
  return std::ranges::any_of(section.used_names, [](const std::string& name) {
    return name.starts_with("__pmusim_service_") || name == "__pmusim_range";
  });
}

bool refers_to(const ObjectGraph::Section& user, std::size_t index,
               const ObjectGraph::Section& used) {
  return user.used_sections.contains(index) ||
         std::ranges::any_of(
             used.symbols, [&](const std::string& name) { return user.used_names.contains(name); });
}

}  // namespace

Borrower::Borrower(const Snapshot& tree, const NameSearch& search, Kbuild& kbuild,
                   Compiler& compiler, std::set<std::string> names)
    : tree_(tree),
      search_(search),
      kbuild_(kbuild),
      compiler_(compiler),
      image_names_(std::move(names)) {}

bool Borrower::is_configured_in(const std::string& path) {
  try {
    kbuild_.prepare(tree_, {path});
    return kbuild_.builds(path);
  } catch (const BuildError&) {
    return false;  // it needs a generated file that a mirror cannot make
  }
}

const Borrower::File* Borrower::compiled(const std::string& path) {
  const auto [entry, is_first] = files_.try_emplace(path);
  std::optional<File>& file = entry->second;
  if (is_first && kbuild_.has_command_for(path)) {
    Unit unit{path, toolchain::Role::service, kbuild_.command_for(path)};
    std::ranges::copy(image_flags(), std::back_inserter(unit.command));
    std::ranges::copy(kBorrowingFlags, std::back_inserter(unit.command));
    try {
      Object object = std::move(compiler_.compile({unit}, 1).front());
      ObjectGraph graph(object.file);
      file.emplace(File{path, std::move(object), std::move(graph)});
    } catch (const BuildError&) {
      // If a patch has broken it, BuildCheck says so.
    }
  }
  return file ? &*file : nullptr;
}

// A file that the configuration leaves out may be the variant for another kind of kernel, such as
// one without SMP. Only in lib/ does it just wait for some user to select it.
const Borrower::File* Borrower::definer_of(const std::string& name) {
  const File* weak = nullptr;
  bool may_be_overridden = false;
  std::vector<std::string> unselected;
  const auto defines = [&](const File* file) {
    return file != nullptr && file->graph.definitions.contains(name);
  };
  for (const std::string& path : search_.files_that_may_define(name)) {
    if (!may_lend(path)) {
      may_be_overridden = true;
    } else if (!is_configured_in(path)) {
      unselected.push_back(path);
    } else if (const File* file = compiled(path); !defines(file)) {
      may_be_overridden = may_be_overridden || file == nullptr;
    } else if (file->graph.definitions.at(name).is_weak) {
      weak = file;
    } else {
      return file;
    }
  }
  if (weak != nullptr) {
    return may_be_overridden ? nullptr : weak;
  }
  const auto found = std::ranges::find_if(unselected, [&](const std::string& path) {
    return lies_under(path, "lib") && defines(compiled(path));
  });
  return found == unselected.end() ? nullptr : compiled(*found);
}

// If the services stand in for a part of the file, what its other functions would find in memory is
// not what they expect.
bool Borrower::has_stand_in(const File& file) const {
  return !is_library(file.path) &&
         std::ranges::any_of(file.graph.definitions, [&](const auto& definition) {
           return image_names_.contains(definition.first);
         });
}

bool Borrower::add_section(const File& file, std::size_t index, Needs& needs) const {
  const auto found = file.graph.sections.find(index);
  if (found == file.graph.sections.end() || is_side_table(found->second) ||
      !needs.sections[&file].insert(index).second) {
    return true;
  }
  const ObjectGraph::Section& section = found->second;
  if (section.name == ".static_call.text" || (touches_memory(section) && has_stand_in(file))) {
    return false;
  }
  std::set<std::size_t> used = section.used_sections;
  for (const std::string& name : section.used_names) {
    const auto own = file.graph.definitions.find(name);
    if (is_among(name, kCurrentTask)) {
      return false;
    }
    if (image_names_.contains(name) || needs.names.contains(name)) {
      continue;
    }
    if (own == file.graph.definitions.end() || own->second.is_weak) {
      needs.open_names.insert(name);
    } else {
      used.insert(own->second.section);
    }
  }
  return std::ranges::all_of(used,
                             [&](std::size_t next) { return add_section(file, next, needs); });
}

// A variable holds what it would in a real kernel only if no code that is left behind can set it.
bool Borrower::is_private_state(const File& file, std::size_t index, const Needs& needs) const {
  const ObjectGraph::Section& state = file.graph.sections.at(index);
  // gcc puts a dot in the name of a function's own static variable.
  const bool is_local = std::ranges::all_of(
      state.symbols, [](const std::string& name) { return contains(name, "."); });
  const auto is_unknown_elsewhere = [&](const std::string& name) {
    return !file.graph.definitions.contains(name) || search_.files_that_mention(name).size() == 1;
  };
  const auto is_left_behind = [&](const auto& user) {
    return !needs.sections.at(&file).contains(user.first) && !is_side_table(user.second) &&
           refers_to(user.second, index, state);
  };
  return is_local ||
         (is_library(file.path) && std::ranges::none_of(file.graph.sections, is_left_behind) &&
          std::ranges::all_of(state.symbols, is_unknown_elsewhere));
}

std::optional<std::string> Borrower::borrow(const std::string& name) {
  Needs needs{.open_names = {name}};
  while (!needs.open_names.empty()) {
    const std::string next = *needs.open_names.begin();
    needs.open_names.erase(next);
    const File* file = definer_of(next);
    needs.names[next] = file;
    if (file == nullptr || !add_section(*file, file->graph.definitions.at(next).section, needs) ||
        needs.sections.size() > kMostLendingFiles) {
      return std::nullopt;
    }
    for (const std::size_t index : needs.sections[file]) {
      if (file->graph.sections.at(index).is_writable && !is_private_state(*file, index, needs)) {
        return std::nullopt;
      }
    }
  }
  borrowed_.insert(needs.names.begin(), needs.names.end());
  return borrowed_[name]->path;
}

std::vector<fs::path> Borrower::write_objects(const fs::path& folder) const {
  std::map<std::string, const File*> lenders;
  for (const auto& [name, file] : borrowed_) {
    lenders[file->path] = file;
  }
  std::vector<fs::path> objects;
  for (const auto& [path, file] : lenders) {
    std::vector<std::string> arguments = {"objcopy"};
    for (const auto& [name, definition] : file->graph.definitions) {
      const auto lent = borrowed_.find(name);
      if (lent == borrowed_.end() && !image_names_.contains(name)) {
        arguments.push_back("--localize-symbol=" + name);
      } else if (lent == borrowed_.end() || lent->second != file) {
        arguments.push_back("--weaken-symbol=" + name);
      }
    }
    for (const auto& [index, section] : file->graph.sections) {
      if (section.name.starts_with(".initcall")) {
        arguments.push_back(fmt::format("--rename-section={0}=.discard{0}", section.name));
      }
    }
    objects.push_back(folder / fmt::format("borrowed-{}.o", objects.size()));
    arguments.insert(arguments.end(), {file->object.file, objects.back()});
    run_or_throw(isolated_command(arguments, folder), {{file->object.file}, folder},
                 "cannot borrow from " + path);
  }
  return objects;
}

}  // namespace pmusim::kernels
