#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/kernels/kbuild/compiler.h"
#include "harness/kernels/kbuild/kbuild.h"
#include "harness/kernels/kbuild/object_graph.h"
#include "harness/kernels/sources/name_search.h"

// Borrows from the kernel tree the functions and tables that an image lacks, if they stand alone:
// if all that they need can be had too, and none of it is state that a real kernel would set up.
namespace pmusim::kernels {

class Borrower {
 public:
  // `names` are the global ones that the image defines.
  Borrower(const Snapshot& tree, const NameSearch& search, Kbuild& kbuild, Compiler& compiler,
           std::set<std::string> names);

  // Takes the name with all that it needs. Returns the file that defines it, or nothing if it does
  // not stand alone.
  std::optional<std::string> borrow(const std::string& name);

  // Writes an object for each file that has lent something. Only what was borrowed is global in it,
  // and its initcalls are gone, so the rest of its code is dead.
  std::vector<std::filesystem::path> write_objects(const std::filesystem::path& folder) const;

 private:
  struct File {
    std::string path;
    Object object;
    ObjectGraph graph;
  };

  // What one name has been found to need.
  struct Needs {
    std::map<std::string, const File*> names;
    std::map<const File*, std::set<std::size_t>> sections;
    std::set<std::string> open_names;
  };

  const File* compiled(const std::string& path);
  bool is_configured_in(const std::string& path);
  const File* definer_of(const std::string& name);
  bool add_section(const File& file, std::size_t index, Needs& needs) const;
  bool is_private_state(const File& file, std::size_t index, const Needs& needs) const;
  bool has_stand_in(const File& file) const;

  const Snapshot& tree_;
  const NameSearch& search_;
  Kbuild& kbuild_;
  Compiler& compiler_;
  std::set<std::string> image_names_;
  std::map<std::string, std::optional<File>> files_;  // nothing if it does not compile
  std::map<std::string, const File*> borrowed_;
};

}  // namespace pmusim::kernels
