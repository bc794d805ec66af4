#include "harness/kernels/changes/build_check.h"

#include <fmt/format.h>

#include "harness/kernels/kbuild/compiler.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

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

BuildCheck::BuildCheck(fs::path cache, const Mirror& mirror, const Snapshot& base,
                       const Snapshot& patched, unsigned jobs, Progress progress)
    : cache_(std::move(cache)),
      mirror_(mirror),
      base_(base),
      patched_(patched),
      jobs_(jobs),
      progress_(std::move(progress)) {}

BrokenFiles BuildCheck::run(std::vector<CodeChange>& changes, std::string_view image_config) {
  for (const CodeChange& change : changes) {
    // Each attempt may compile more branches, and so leave fewer to find a configuration for.
    while (const std::optional<Attempt> attempt = next_attempt(change, image_config)) {
      make_attempt(*attempt, changes);
    }
  }
  return broken_;
}

std::optional<BuildCheck::Attempt> BuildCheck::next_attempt(const CodeChange& change,
                                                            std::string_view image_config) {
  if (open_sources(change).empty()) {
    return std::nullopt;
  }
  for (const Attempt& attempt : attempts_for(change, image_config)) {
    const Configuration& own = attempt.configuration;
    const std::string key =
        fmt::format("{} {} {}", own.target, own.settings, fmt::join(attempt.flags, " "));
    if (tried_.insert(key).second) {
      return attempt;
    }
  }
  return std::nullopt;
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

// The files to compile for a change; none once it is all compiled, or has broken one of them.
std::vector<std::string> BuildCheck::open_sources(const CodeChange& change) {
  if (change.uncompiled.empty()) {
    return {};
  }
  if (!includers_) {
    includers_.emplace(patched_);
  }
  const auto [entry, is_first] = sources_.try_emplace(change.path);
  if (is_first) {
    entry->second = includers_->sources_that_read(change.path);
  }
  const bool is_broken = std::ranges::any_of(
      entry->second, [&](const std::string& source) { return broken_.contains(source); });
  return is_broken ? std::vector<std::string>() : entry->second;
}

std::vector<std::string> BuildCheck::open_sources(const std::vector<CodeChange>& changes) {
  std::vector<std::string> sources;
  for (const CodeChange& change : changes) {
    std::ranges::copy_if(open_sources(change), std::back_inserter(sources),
                         [&](const std::string& source) { return !is_among(source, sources); });
  }
  return sources;
}

void BuildCheck::make_attempt(const Attempt& attempt, std::vector<CodeChange>& changes) {
  const std::vector<std::string> sources = open_sources(changes);
  Kbuild kbuild(mirror_.tree(), attempt.configuration, jobs_, progress_);
  if (!prepare(kbuild, attempt, sources)) {
    return;
  }
  for (const std::string& source : sources) {
    if (is_among(source, open_sources(changes))) {
      try_source(kbuild, attempt, source, changes);
    }
  }
}

bool BuildCheck::prepare(Kbuild& kbuild, const Attempt& attempt,
                         const std::vector<std::string>& sources) {
  try {
    kbuild.prepare(patched_, sources);
    return true;
  } catch (const BuildError&) {
    // One source may be the cause, and then the others still get their turn.
  }
  try {
    kbuild.prepare(patched_, {});
    return true;
  } catch (const BuildError& error) {
    if (works_on_base([&] { kbuild.prepare(base_, {}); })) {
      const std::string description = attempt.configuration.description();
      broken_[description] = fmt::format("with {}: {}", description, error.what());
    }
    return false;
  }
}

void BuildCheck::try_source(Kbuild& kbuild, const Attempt& attempt, const std::string& source,
                            std::vector<CodeChange>& changes) {
  std::vector<std::set<int>> uncompiled(changes.size());
  std::ranges::transform(changes, uncompiled.begin(), &CodeChange::uncompiled);
  try {
    kbuild.prepare(patched_, {source});
    if (kbuild.has_command_for(source) && (attempt.tries_every_file || kbuild.builds(source)) &&
        mark_what_is_compiled(joined(kbuild.command_for(source), attempt.flags), source,
                              kbuild.output_directory(), changes)) {
      compile(kbuild, attempt, patched_, source);
    }
  } catch (const BuildError& error) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
      changes[i].uncompiled = std::move(uncompiled[i]);
    }
    const auto build_it = [&] {
      kbuild.prepare(base_, {source});
      compile(kbuild, attempt, base_, source);
    };
    if (base_.has(source) ? works_on_base(build_it)
                          : kbuild.builds(source) || has_no_makefile_line(source)) {
      broken_[source] =
          fmt::format("with {}, {}", attempt.configuration.description(), error.what());
    }
  }
}

void BuildCheck::compile(const Kbuild& kbuild, const Attempt& attempt, const Snapshot& tree,
                         const std::string& source) const {
  const Unit unit{.source = source,
                  .command = joined(kbuild.command_for(source), attempt.flags),
                  .checked_with = attempt.configuration.description()};
  Compiler(cache_, kbuild.output_directory(), tree, progress_).compile({unit}, 1);
}

bool BuildCheck::works_on_base(const std::function<void()>& step) const {
  mirror_.update(base_);
  bool works = true;
  try {
    step();
  } catch (const BuildError&) {
    works = false;
  }
  mirror_.update(patched_);
  return works;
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
