#include "harness/kernels/changes/build_check.h"

#include <fmt/format.h>

#include "harness/kernels/changes/includers.h"
#include "harness/kernels/kbuild/compiler.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// These make a build slow or need more tools, and hide next to no code.
constexpr std::string_view kNeedlessOptions =
    "CONFIG_WERROR=n\nCONFIG_KASAN=n\nCONFIG_KCSAN=n\nCONFIG_UBSAN=n\nCONFIG_KCOV=n\n"
    "CONFIG_GCOV_KERNEL=n\nCONFIG_GCC_PLUGINS=n\nCONFIG_MODULE_SIG=n\n";
constexpr std::string_view k32Bits = "CONFIG_64BIT=n\n";

Configuration all_yes_with(std::string_view settings) {
  return {settings.empty() ? "all" : "other", "allyesconfig",
          fmt::format("{}{}", kNeedlessOptions, settings)};
}

// Of two lines for one option, kconfig takes the later.
Configuration all_no_with(std::string_view settings) {
  return {"other", "allnoconfig", fmt::format("CONFIG_EXPERT=y\nCONFIG_64BIT=y\n{}", settings)};
}

std::string settings_for(const MacroStates& macros) {
  constexpr std::string_view kModule = "_MODULE";
  std::string settings;
  for (const auto& [name, is_defined] : macros) {
    if (name == (is_defined ? "CONFIG_X86_32" : "CONFIG_X86_64")) {
      settings += k32Bits;
    } else if (name.starts_with("CONFIG_") && name.ends_with(kModule) && is_defined) {
      settings += fmt::format("{}=m\n", name.substr(0, name.size() - kModule.size()));
    } else if (name.starts_with("CONFIG_")) {
      settings += fmt::format("{}={}\n", name, is_defined ? 'y' : 'n');
    }
  }
  return settings;
}

std::vector<std::string> debug_flags_for(const MacroStates& macros) {
  std::vector<std::string> flags;
  for (const auto& [name, is_defined] : macros) {
    if (is_defined && contains(name, "DEBUG") && !name.starts_with("CONFIG_")) {
      flags.push_back("-D" + name);
    }
  }
  return flags;
}

std::vector<std::string> joined(std::vector<std::string> words,
                                const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

void compile_and_discard(const std::vector<std::string>& command, const std::string& source,
                         const fs::path& directory) {
  const TemporaryDirectory scratch(directory.parent_path().parent_path());
  run_compiler(joined(command, {"-g0", "-c", "-o", scratch.path() / "object.o"}), source, directory,
               scratch.path());
}

}  // namespace

bool mark_what_is_compiled(const std::vector<std::string>& command, const std::string& source,
                           const fs::path& directory, std::vector<CodeChange>& changes) {
  const auto lines =
      lines_in_output(run_compiler(joined(command, {"-g0", "-w", "-E", "-fdirectives-only", "-dI"}),
                                   source, directory)
                          .output);
  bool has_marked = false;
  for (CodeChange& change : changes) {
    if (const auto own = lines.find("../" + change.path); own != lines.end()) {
      has_marked = change.mark_compiled(own->second) || has_marked;
    }
  }
  return has_marked;
}

BuildCheck::BuildCheck(const Mirror& mirror, const Snapshot& base, const Snapshot& patched,
                       unsigned jobs, Progress progress)
    : mirror_(mirror),
      base_(base),
      patched_(patched),
      jobs_(jobs),
      progress_(std::move(progress)) {}

void BuildCheck::run(std::vector<CodeChange>& changes, std::string_view image_config) {
  std::set<std::string> tried;
  for (const CodeChange& change : changes) {
    // Each attempt may compile more branches, and so leave fewer to find a configuration for.
    for (bool has_tried_more = true;
         has_tried_more && !change.uncompiled.empty() && !sources_for(change).empty();) {
      has_tried_more = false;
      for (const Attempt& attempt : attempts_for(change, image_config)) {
        const Configuration& own = attempt.configuration;
        if (tried
                .insert(fmt::format("{} {} {}", own.target, own.settings,
                                    fmt::join(attempt.flags, " ")))
                .second) {
          make_attempt(attempt, changes);
          has_tried_more = true;
          break;
        }
      }
    }
  }
}

std::vector<BuildCheck::Attempt> BuildCheck::attempts_for(const CodeChange& change,
                                                          std::string_view image_config) const {
  std::vector<Attempt> attempts = {{all_yes_with(""), {}, true}};
  if (change.uncompiled.contains(0)) {
    attempts.insert(attempts.end(), {{all_yes_with(k32Bits)}, {all_no_with("")}});
    return attempts;
  }
  for (const int branch : change.uncompiled) {
    const MacroStates& macros = change.file.macros_to_reach(branch);
    const std::string settings = settings_for(macros);
    const std::vector<std::string> flags = debug_flags_for(macros);
    attempts.push_back({all_yes_with(settings), flags});
    // With everything on, some option is likely to select the one that should be off.
    if (contains(settings, "=n")) {
      attempts.push_back({all_no_with(std::string(image_config) + settings), flags});
      attempts.push_back({all_no_with(settings), flags});
    }
  }
  return attempts;
}

const std::vector<std::string>& BuildCheck::sources_for(const CodeChange& change) {
  const auto [sources, is_first] = sources_.try_emplace(change.path);
  if (is_first) {
    sources->second = sources_that_read(change.path, patched_);
  }
  return sources->second;
}

void BuildCheck::make_attempt(const Attempt& attempt, std::vector<CodeChange>& changes) {
  std::vector<std::string> sources;
  for (const CodeChange& change : changes) {
    for (const std::string& source :
         change.uncompiled.empty() ? std::vector<std::string>() : sources_for(change)) {
      if (!is_among(source, sources)) {
        sources.push_back(source);
      }
    }
  }
  Kbuild kbuild(mirror_.tree(), attempt.configuration, jobs_, progress_);
  if (!prepare(kbuild, attempt, sources)) {
    return;
  }
  for (const std::string& source : sources) {
    const bool is_wanted = std::ranges::any_of(changes, [&](const CodeChange& change) {
      return !change.uncompiled.empty() && is_among(source, sources_for(change));
    });
    if (is_wanted && kbuild.has_command_for(source) &&
        (attempt.tries_every_file || kbuild.builds(source))) {
      try_source(kbuild, attempt, source, sources, changes);
    }
  }
}

bool BuildCheck::prepare(Kbuild& kbuild, const Attempt& attempt,
                         const std::vector<std::string>& sources) {
  try {
    kbuild.prepare(patched_, sources);
    return true;
  } catch (const BuildError& error) {
    if (base_builds(kbuild, attempt, sources, false)) {
      throw BuildError(
          fmt::format("with {}: {}", attempt.configuration.description(), error.what()));
    }
    return false;
  }
}

void BuildCheck::try_source(Kbuild& kbuild, const Attempt& attempt, const std::string& source,
                            const std::vector<std::string>& sources,
                            std::vector<CodeChange>& changes) {
  const std::vector<std::string> command = joined(kbuild.command_for(source), attempt.flags);
  const bool is_built = kbuild.builds(source);
  try {
    std::vector<CodeChange> marked = changes;
    if (mark_what_is_compiled(command, source, kbuild.output_directory(), marked)) {
      progress_(fmt::format("compiling {} with {}", source, attempt.configuration.description()));
      compile_and_discard(command, source, kbuild.output_directory());
      for (std::size_t i = 0; i < changes.size(); ++i) {
        changes[i].uncompiled = std::move(marked[i].uncompiled);
      }
    }
  } catch (const BuildError& error) {
    const bool is_to_blame = base_.has(source) ? base_builds(kbuild, attempt, {source}, true)
                                               : is_built || has_no_makefile_line(source);
    if (is_to_blame) {
      throw BuildError(
          fmt::format("with {}, {}", attempt.configuration.description(), error.what()));
    }
    kbuild.prepare(patched_, sources);
  }
}

bool BuildCheck::base_builds(Kbuild& kbuild, const Attempt& attempt,
                             const std::vector<std::string>& sources, bool compiles_them) {
  std::vector<std::string> old_sources = sources;
  std::erase_if(old_sources, [&](const std::string& source) { return !base_.has(source); });
  mirror_.update(base_);
  bool builds = true;
  try {
    kbuild.prepare(base_, old_sources);
    for (const std::string& source : compiles_them ? old_sources : std::vector<std::string>()) {
      compile_and_discard(joined(kbuild.command_for(source), attempt.flags), source,
                          kbuild.output_directory());
    }
  } catch (const BuildError&) {
    builds = false;
  }
  mirror_.update(patched_);
  return builds;
}

// A new file that has a line, yet is not built here, is for another machine and may rightly fail.
bool BuildCheck::has_no_makefile_line(const std::string& source) const {
  const std::string object = fs::path(source).filename().replace_extension(".o");
  return std::ranges::none_of(patched_.changed_paths(), [&](const std::string& path) {
    const std::string_view name = base_name(path);
    return (name.starts_with("Makefile") || name == "Kbuild") &&
           contains(patched_.read(path), object);
  });
}

}  // namespace pmusim::kernels
