#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/changes/code_change.h"
#include "harness/kernels/kbuild/kbuild.h"
#include "harness/kernels/kbuild/mirror.h"

namespace pmusim::kernels {

// Compiles the changed code that is no part of the image, only to see that it builds. It tries
// kernel configurations until each changed line has been in one.
class BuildCheck {
 public:
  // The mirror holds `patched`. `base` is the same tree before the patches.
  BuildCheck(const Mirror& mirror, const Snapshot& base, const Snapshot& patched, unsigned jobs,
             Progress progress);

  // Marks the branches of `changes` that it has compiled. Throws BuildError if a file does not
  // build with the patches, unless it does not build without them either.
  void run(std::vector<CodeChange>& changes, std::string_view image_config);

 private:
  struct Attempt {
    Configuration configuration;
    std::vector<std::string> flags;
    // Also files that its Makefiles do not build, as most compile all the same.
    bool tries_every_file = false;
  };

  std::vector<Attempt> attempts_for(const CodeChange& change, std::string_view image_config) const;
  const std::vector<std::string>& sources_for(const CodeChange& change);
  void make_attempt(const Attempt& attempt, std::vector<CodeChange>& changes);
  bool prepare(Kbuild& kbuild, const Attempt& attempt, const std::vector<std::string>& sources);
  void try_source(Kbuild& kbuild, const Attempt& attempt, const std::string& source,
                  const std::vector<std::string>& sources, std::vector<CodeChange>& changes);
  bool base_builds(Kbuild& kbuild, const Attempt& attempt, const std::vector<std::string>& sources,
                   bool compiles_them);
  bool has_no_makefile_line(const std::string& source) const;

  const Mirror& mirror_;
  const Snapshot& base_;
  const Snapshot& patched_;
  unsigned jobs_;
  Progress progress_;
  std::map<std::string, std::vector<std::string>> sources_;  // that can compile each changed file
};

// Marks the branches of `changes` that a compiler's command takes on its way through `source`.
// False if there are none. Throws BuildError.
bool mark_what_is_compiled(const std::vector<std::string>& command, const std::string& source,
                           const std::filesystem::path& directory,
                           std::vector<CodeChange>& changes);

}  // namespace pmusim::kernels
