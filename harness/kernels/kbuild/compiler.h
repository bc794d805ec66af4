#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "harness/drivers/toolchain/toolchain.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/sources/snapshot.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {

struct Unit {
  std::string source;  // relative to the tree
  toolchain::Role role = toolchain::Role::driver;
  std::vector<std::string> command;  // the compiler and its flags
  // If this names a configuration, the file is compiled only to see that it builds there.
  std::string checked_with;
};

// A kernel service, and no file of the kernel.
bool is_own_file(std::string_view source);

struct Object {
  std::filesystem::path file;
  std::vector<std::string> tree_inputs;  // its source and the headers that are not generated
  std::optional<DirLock> hold;
};

// Compiles through a cache of objects. An entry is named UNIT-INPUTS: the hash of the command and
// the source, and the hash of all the files that the compiler read, which the entry lists.
class Compiler {
 public:
  // `directory` is kbuild's output directory, and `tree` what its parent holds.
  Compiler(std::filesystem::path cache, std::filesystem::path directory, const Snapshot& tree,
           Progress progress);

  // The objects are in the order of the units. Throws BuildError with the compiler's message, or
  // ServicesError if it is one of pmusim's own files that fails, or its instrumentation.
  std::vector<Object> compile(const std::vector<Unit>& units, unsigned jobs);

 private:
  std::string unit_key(const Unit& unit) const;
  std::string inputs_key(const std::string& inputs);
  const std::string& input_key(std::string_view input);
  std::optional<Object> find(const Unit& unit);
  Object make(const Unit& unit);
  void make_object(const Unit& unit, std::vector<std::string> command,
                   const std::filesystem::path& writable, const std::filesystem::path& object);
  void report(const std::string& line);

  std::filesystem::path cache_;
  std::filesystem::path directory_;
  const Snapshot& tree_;
  Progress progress_;
  std::string fingerprint_;
  std::vector<std::string> entries_;
  std::multimap<std::string_view, std::string_view> paths_by_name_;
  std::mutex mutex_;  // guards progress_ and input_keys_
  std::map<std::string, std::string, std::less<>> input_keys_;
};

// Runs a command of kbuild's on a file of the tree, in a sandbox. `directory` is kbuild's output
// directory. Throws BuildError with the compiler's message.
CommandResult run_compiler(std::vector<std::string> command, const std::string& source,
                           const std::filesystem::path& directory,
                           const std::filesystem::path& writable = {});

// What every compilation gets beyond kbuild's flags.
std::vector<std::string> image_flags();

}  // namespace pmusim::kernels
