#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/kernels/builder.h"
#include "harness/kernels/changes/code_change.h"
#include "harness/kernels/changes/includers.h"
#include "harness/kernels/kbuild/kbuild.h"
#include "harness/kernels/kbuild/mirror.h"

namespace pmusim::kernels {

// Compiles the changed code that is no part of the image, only to see that it builds. It tries
// kernel configurations until each changed line has been in one.
class BuildCheck {
 public:
  // The mirror holds `patched`. `base` is the same tree before the patches.
  BuildCheck(std::filesystem::path cache, const Mirror& mirror, const Snapshot& base,
             const Snapshot& patched, unsigned jobs, Progress progress);

  // Marks the branches of `changes` that it has compiled. Returns the files that do not build with
  // the patches, less those that do not build without them either.
  BrokenFiles run(std::vector<CodeChange>& changes, std::string_view image_config);

 private:
  struct Attempt {
    Configuration configuration;
    std::vector<std::string> flags;
    // Also files that its Makefiles do not build, as most compile all the same.
    bool tries_every_file = false;
  };

  std::vector<Attempt> attempts_for(const CodeChange& change, std::string_view image_config) const;
  std::optional<Attempt> next_attempt(const CodeChange& change, std::string_view image_config);
  std::vector<std::string> open_sources(const CodeChange& change);
  std::vector<std::string> open_sources(const std::vector<CodeChange>& changes);
  void make_attempt(const Attempt& attempt, std::vector<CodeChange>& changes);
  bool prepare(Kbuild& kbuild, const Attempt& attempt, const std::vector<std::string>& sources);
  void try_source(Kbuild& kbuild, const Attempt& attempt, const std::string& source,
                  std::vector<CodeChange>& changes);
  void compile(const Kbuild& kbuild, const Attempt& attempt, const Snapshot& tree,
               const std::string& source) const;
  bool works_on_base(const std::function<void()>& step) const;
  bool has_no_makefile_line(const std::string& source) const;

  std::filesystem::path cache_;
  const Mirror& mirror_;
  const Snapshot& base_;
  const Snapshot& patched_;
  unsigned jobs_;
  Progress progress_;
  std::optional<Includers> includers_;
  std::map<std::string, std::vector<std::string>> sources_;  // that can compile each changed file
  std::set<std::string> tried_;
  BrokenFiles broken_;
};

// Marks the branches of `changes` that a compiler's command takes on its way through `source`.
// False if there are none. Throws BuildError.
bool mark_what_is_compiled(const std::vector<std::string>& command, const std::string& source,
                           const std::filesystem::path& directory,
                           std::vector<CodeChange>& changes);

}  // namespace pmusim::kernels
