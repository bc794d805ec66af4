#include "harness/kernels/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/kernels/build_errors.h"
#include "harness/kernels/cache.h"
#include "harness/kernels/changes/build_check.h"
#include "harness/kernels/changes/patch_survey.h"
#include "harness/kernels/fixed_build.h"
#include "harness/kernels/kbuild/borrower.h"
#include "harness/kernels/kbuild/compiler.h"
#include "harness/kernels/kbuild/image_files.h"
#include "harness/kernels/kbuild/kbuild.h"
#include "harness/kernels/kbuild/mirror.h"
#include "harness/kernels/kbuild/missing_names.h"
#include "harness/kernels/kbuild/recipe.h"
#include "harness/kernels/kbuild/replacements.h"
#include "harness/kernels/patches/apply.h"
#include "harness/kernels/patches/fixes.h"
#include "harness/kernels/patches/trust.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/sources/source.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"
#include "harness/support/process.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// A check that does not return seldom costs a memory access, which would be an interrupt point.
constexpr std::array kUbsanFlags = {"-fsanitize=bounds,shift-exponent",
                                    "-fno-sanitize-recover=all"};
// Raise it when the same inputs would give another image.
constexpr std::string_view kBuilderVersion = "3";

// pmusim's own files lie in a mirror where they lie in its repository, for debuggers to find.
constexpr std::string_view kServicesFolder = "harness/drivers/linux/services";
constexpr std::string_view kResctrlFolder = "harness/drivers/linux/resctrl";
constexpr std::string_view kHeadersFolder = "harness/drivers/include";

constexpr const char* kResctrlMonitor = "fs/resctrl/monitor.c";

// An empty file whose flags the services get.
constexpr const char* kServiceStandIn = "kernel/pmusim.c";

bool are_services_strict() {
  return environment_variable("PMUSIM_STRICT_SERVICES") == "1";
}

// False if the cache lacks the image, or if someone has deleted a part of it.
bool take_image(const fs::path& entry) {
  if (!hold_until_exit(entry)) {
    return false;
  }
  const bool is_whole = fs::exists(entry / "image.elf") && fs::exists(entry / "release") &&
                        fs::exists(entry / "reach") && fs::exists(entry / "broken");
  if (!is_whole) {
    fs::remove_all(entry);
  }
  return is_whole;
}

void write_broken_files(const BrokenFiles& files, const fs::path& entry) {
  std::string text;
  for (const auto& [path, message] : files) {
    text += fmt::format("{}\n{}{}", path, message, '\0');
  }
  write_file(entry / "broken", text);
}

BrokenFiles read_broken_files(const fs::path& entry) {
  BrokenFiles files;
  const std::string text = read_file(entry / "broken");
  for (std::string_view record : records_of(text, '\0')) {
    const std::string path(take_line(record));
    files[path] = record;
  }
  return files;
}

void throw_first_of(const BrokenFiles& files) {
  if (!files.empty()) {
    throw BuildError(files.begin()->second);
  }
}

// Of two definitions of a name, one may be a service's.
void link_image(const toolchain::LinkRequest& request) {
  try {
    toolchain::link(request);
  } catch (const BuildError& error) {
    for (const std::string_view line : lines_of(error.what())) {
      constexpr std::string_view kMark = "multiple definition of `";
      if (const std::size_t at = line.find(kMark);
          at != line.npos && contains(line, "harness/drivers/")) {
        const std::string name(split(line.substr(at + kMark.size()), '\'').front());
        const std::string cause =
            fmt::format("both the kernel and pmusim's services define '{}'", name);
        throw ServicesError(cause, cause, name);
      }
    }
    throw;
  }
}

class ImageBuild {
 public:
  ImageBuild(const Request& request, const Recipe& recipe, const fs::path& cache)
      : recipe_(recipe),
        with_resctrl_(request.with_resctrl),
        returns_broken_files_(request.returns_broken_files),
        cache_(fs::absolute(cache)),
        jobs_(request.jobs == 0 ? usable_processors() : request.jobs),
        progress_([&request](const std::string& line) {
          if (request.progress) {
            request.progress(line);
          }
        }) {
    for (const auto& [name, rule] : request.fixes) {
      fixes_.push_back({name, std::string(rule), true});
    }
    for (const fs::path& path : request.patches) {
      patches_.push_back(load_patch(path, progress_));
    }
    source_ = find_source(request.kernel, cache_, progress_);
    for (Patch& patch : patches_) {
      settle_paths(patch.changes, source_.root, progress_);
    }
    if (!request.trusts_patches) {
      require_sandbox_for_scripts(patches_);
    }
    std::set<std::string> folders;
    for (const Patch& patch : patches_) {
      for (const FileChange& change : patch.changes) {
        folders.insert({extra_folder_for(change.old_path), extra_folder_for(change.new_path)});
      }
    }
    folders.erase("");
    extra_files_ = RestOfTree(source_, cache_, progress_).files_with(folders);
  }

  BuiltImage run() const {
    const std::string hash = image_hash();
    // A strict build must not be answered by one that let warnings pass.
    const fs::path entry = cache_ / "images" / (hash + (is_strict_ ? "-strict" : ""));
    if (!take_image(entry)) {
      const Mirror mirror(mirrors_folder(cache_) / source_.family, progress_);
      if (!take_image(entry)) {
        prune_cache(cache_);
        add_image(mirror, entry);
        hold_until_exit(entry);
      }
    }
    const BrokenFiles broken = read_broken_files(entry);
    if (!returns_broken_files_) {
      throw_first_of(broken);
    }
    return {.elf = entry / "image.elf",
            .sources = entry / "sources",
            .event_lists = source_.root / kEventListsFolder,
            .release = read_file(entry / "release"),
            .origin = source_.origin,
            .hash = hash,
            .unpatched = patches_.empty() ? fs::path() : source_.root,
            .diffed = diffed_paths(),
            .reach = PatchReach::from_text(read_file(entry / "reach")),
            .broken_files = broken,
            .stock = patches_.empty() && fixes_.empty() ? fs::path() : source_.root,
            .left_out_fixes = left_out_fixes(entry)};
  }

  std::string hash() const { return image_hash(); }

 private:
  std::vector<std::string> left_out_fixes(const fs::path& entry) const {
    const std::string text = fixes_.empty() ? "" : read_file(entry / "left-out");
    const std::vector<std::string_view> names = lines_of(text);
    return {names.begin(), names.end()};
  }

  std::vector<std::string> diffed_paths() const {
    std::set<std::string> paths;
    for (const Patch& patch : patches_) {
      for (const FileChange& change : patch.changes) {
        if (is_kernel_code(change.path())) {
          paths.insert(change.path());
        }
      }
    }
    return {paths.begin(), paths.end()};
  }

  std::string image_hash() const {
    Hash hash;
    hash.add(kBuilderVersion)
        .add(source_.digest)
        .add(extra_files_.digest())
        .add(recipe_.digest(with_resctrl_));
    hash.add(toolchain::fingerprint()).add(fmt::format("{}", fmt::join(image_flags(), " ")));
    hash.add(fmt::format("{}", fmt::join(kUbsanFlags, " ")));
    for (const Patch& fix : fixes_) {
      hash.add("fix").add(fix.name).add(fix.text);
    }
    for (const Patch& patch : patches_) {
      hash.add(patch.is_semantic ? "rule" : "diff").add(patch.text);
    }
    return hash.hex();
  }

  // pmusim's C files and headers, by their paths in a mirror.
  std::map<std::string, std::string_view> own_files() const {
    std::map<std::string, std::string_view> files;
    for (const auto& [name, text] : recipe_.services) {
      files[fs::path(kServicesFolder) / name] = text;
    }
    for (const auto& [name, text] : recipe_.resctrl_services) {
      if (with_resctrl_) {
        files[fs::path(kResctrlFolder) / name] = text;
      }
    }
    return files;
  }

  // Returns the names of those that are left out, one to a line.
  std::string add_fixes(Snapshot& tree, const ImageFiles& files) const {
    if (!fixes_.empty()) {
      progress_(fixes_.size() == 1 ? "applying the fix " + fixes_.front().name
                                   : fmt::format("applying {} fixes", fixes_.size()));
    }
    const Coccinelle coccinelle(files.driver_files(tree), cache_, jobs_);
    return fmt::format("{}", fmt::join(apply_fixes(fixes_, coccinelle, tree), "\n"));
  }

  void apply_rule(const Patch& rule, Snapshot& tree, const ImageFiles& files) const {
    const Coccinelle coccinelle(files.driver_files(tree), cache_, jobs_);
    if (fixes_.empty()) {
      coccinelle.apply(rule, tree, progress_);
    } else {
      apply_rule_over_fixes(rule, coccinelle, source_.snapshot(), tree, progress_);
    }
  }

  // Returns the changes to files that no build reads.
  std::vector<FileChange> apply_patches(Snapshot& tree, ImageFiles& files,
                                        const fs::path& scratch) const {
    std::vector<FileChange> unbuilt;
    RestOfTree rest(source_, cache_, progress_);
    std::set<std::string> created;
    for (const Patch& patch : patches_) {
      progress_("applying " + patch.name);
      if (patch.is_semantic) {
        apply_rule(patch, tree, files);
        continue;
      }
      apply_diff(patch, tree, scratch, [&](const FileChange& change) {
        check_unbuilt(change, tree, rest, created);
        progress_(fmt::format("{}: skipping {}, which is not built", patch.name, change.path()));
        unbuilt.push_back(change);
      });
      files.follow(patch);
    }
    return unbuilt;
  }

  void add_own_files(Snapshot& tree, const fs::path& scratch) const {
    const fs::path headers = scratch / "headers";
    fs::create_directory(headers);
    trim_preparation(tree);
    toolchain::write_headers(headers);
    for (const fs::directory_entry& header : fs::recursive_directory_iterator(headers)) {
      if (header.is_regular_file()) {
        tree.write(kHeadersFolder / header.path().lexically_relative(headers),
                   read_file(header.path()));
      }
    }
    for (const auto& [path, text] : own_files()) {
      tree.write(path, std::string(text));
    }
    tree.write(kServiceStandIn, "");
  }

  std::vector<Unit> prepared_units(const Snapshot& tree, const ImageFiles& files,
                                   Kbuild& kbuild) const {
    std::vector<std::string> sources = files.candidates(tree);
    sources.emplace_back(kServiceStandIn);
    kbuild.prepare(tree, sources);
    std::vector<Unit> units;
    for (const ListedFile& file : files.choose(tree, kbuild)) {
      units.push_back({file.path, file.role});
    }

    const std::vector<std::string> flags = image_flags();
    const auto command_for = [&](const std::string& source) {
      std::vector<std::string> command = kbuild.command_for(source);
      command.insert(command.end(), flags.begin(), flags.end());
      return command;
    };
    for (Unit& unit : units) {
      unit.command = command_for(unit.source);
      if (unit.role == toolchain::Role::driver) {
        unit.command.insert(unit.command.begin() + 1,
                            fmt::format("-I../{}/wrappers", kServicesFolder));
        unit.command.insert(unit.command.end(), kUbsanFlags.begin(), kUbsanFlags.end());
      }
    }
    std::vector<std::string> command = command_for(kServiceStandIn);
    command.insert(command.end(), {fmt::format("-I../{}", kHeadersFolder), "-I.."});
    if (is_strict_) {
      command.emplace_back("-Werror");
    }
    for (const auto& [path, text] : own_files()) {
      if (path.ends_with(".c")) {
        units.push_back({path, toolchain::Role::service, command});
      }
    }
    return units;
  }

  static std::vector<fs::path> files_to_link(const std::vector<Unit>& units,
                                             const std::vector<Object>& objects,
                                             const fs::path& scratch) {
    std::vector<fs::path> shared;
    std::vector<fs::path> added;
    for (std::size_t i = 0; i < units.size(); ++i) {
      (lies_under(units[i].source, kResctrlFolder) ? added : shared).push_back(objects[i].file);
    }
    std::vector<fs::path> files = rename_replaced(std::move(shared), added, scratch);
    files.insert(files.end(), added.begin(), added.end());
    return files;
  }

  void link_with_borrowed(toolchain::LinkRequest link, const std::set<std::string>& wanted,
                          Borrower& borrower, const fs::path& scratch) const {
    for (const std::string& name : wanted) {
      const std::optional<std::string> file = borrower.borrow(name);
      progress_(file ? fmt::format("taking {} from {}", name, *file)
                     : fmt::format("{} is not modelled, so a run that uses it will stop", name));
    }
    if (const std::vector<fs::path> objects = borrower.write_objects(scratch); !objects.empty()) {
      link.objects.insert(link.objects.end(), objects.begin(), objects.end());
      link_image(link);
    }
  }

  static void keep_sources(const std::set<std::string>& paths, const fs::path& tree,
                           const fs::path& sources) {
    for (const std::string& path : paths) {
      fs::create_directories((sources / path).parent_path());
      std::error_code cannot_link;
      fs::create_hard_link(tree / path, sources / path, cannot_link);
      if (cannot_link) {
        fs::copy_file(tree / path, sources / path);
      }
    }
  }

  void add_image(const Mirror& mirror, const fs::path& entry) const {
    const Scratch scratch(cache_);
    Snapshot base = source_.snapshot();
    base.add(extra_files_);
    if (with_resctrl_ && !base.has(kResctrlMonitor)) {
      throw BuildError(fmt::format("`driver: resctrl` needs {}, which {} does not have",
                                   kResctrlMonitor, source_.origin));
    }
    ImageFiles files(recipe_, with_resctrl_);
    const std::string left_out = add_fixes(base, files);
    Snapshot tree = base;
    const std::vector<FileChange> unbuilt = apply_patches(tree, files, scratch.path());
    files.locate(tree, source_.origin);
    PatchSurvey survey(base, tree);
    for (const FileChange& change : unbuilt) {
      survey.add_unbuilt(change.path(), change.hunks);
    }
    const std::string release = release_of(tree);
    progress_(fmt::format("building Linux {} from {}", release, source_.origin));
    add_own_files(base, scratch.path());
    add_own_files(tree, scratch.path());
    mirror.update(tree);

    // Changed scripts need a fresh output directory, which should not cost the usual one.
    Kbuild kbuild(
        mirror.tree(),
        {survey.changes_scripts() ? "scripted" : "image", "allnoconfig",
         default_driver_options(tree) + survey.new_options(), std::string(recipe_.config)},
        jobs_, progress_);
    const std::vector<Unit> units = prepared_units(tree, files, kbuild);
    Compiler compiler(cache_, kbuild.output_directory(), tree, progress_);
    const auto check_the_rest = [&](const std::vector<Unit>& compiled,
                                    const std::vector<Object>& their_objects) {
      survey.compare_with_image(compiled, their_objects, kbuild.output_directory());
      return BuildCheck(cache_, mirror, base, tree, jobs_, progress_)
          .run(survey.code_changes(), recipe_.config);
    };
    std::vector<Object> objects;
    try {
      objects = compiler.compile(units, jobs_);
    } catch (const ServicesError&) {
      // A patch that breaks the kernel's own files too is to blame all the same.
      std::vector<Unit> kernel_units = units;
      std::erase_if(kernel_units, [](const Unit& unit) { return is_own_file(unit.source); });
      throw_first_of(
          check_the_rest(kernel_units, Compiler(cache_, kbuild.output_directory(), tree, progress_)
                                           .compile(kernel_units, jobs_)));
      throw;
    }
    const BrokenFiles broken = check_the_rest(units, objects);

    progress_("linking");
    const fs::path fresh = scratch.path() / "entry";
    write_file_and_folder(fresh / "release", release);
    write_file(fresh / "reach", survey.reach().text());
    survey.kept().write(fresh);
    write_broken_files(broken, fresh);
    write_file(fresh / "left-out", left_out);
    const fs::path runtime = cache_ / "runtimes" / toolchain::fingerprint();
    fs::create_directories(runtime);
    const std::optional<DirLock> runtime_hold = DirLock::shared(runtime);
    toolchain::LinkRequest link{.objects = files_to_link(units, objects, scratch.path()),
                                .sections = std::string(recipe_.sections),
                                .cache = runtime,
                                .output = fresh / "image.elf"};
    std::set<std::string> sources;
    for (std::size_t i = 0; i < units.size(); ++i) {
      if (units[i].role == toolchain::Role::driver) {
        sources.insert(objects[i].tree_inputs.begin(), objects[i].tree_inputs.end());
      }
    }
    // The list comes from a command that a patched Makefile may have chosen.
    std::erase_if(sources, [&](const std::string& path) { return !tree.has(path); });
    link_image(link);
    const ImageNames names(link.output);
    if (const std::set<std::string> wanted =
            names_to_look_for(names, units, objects, recipe_.missing, patches_);
        !wanted.empty()) {
      const NameSearch search(tree, is_kernel_code);
      require_definitions_kept(wanted, base, search);
      Borrower borrower(tree, search, kbuild, compiler, names.defined);
      link_with_borrowed(std::move(link), wanted, borrower, scratch.path());
    }
    keep_sources(sources, mirror.tree(), fresh / "sources");
    publish(fresh, entry);
  }

  const Recipe& recipe_;
  bool with_resctrl_;
  bool returns_broken_files_;
  fs::path cache_;
  unsigned jobs_;
  Progress progress_;
  bool is_strict_ = are_services_strict();
  std::vector<Patch> fixes_;
  std::vector<Patch> patches_;
  Source source_;
  Snapshot extra_files_;
};

}  // namespace

BuiltImage build(const Request& request, const Recipe& recipe, const fs::path& cache) {
  const PlainBuilder plain{
      [&](const Request& each) { return ImageBuild(each, recipe, cache).run(); },
      [&](const Request& each) { return ImageBuild(each, recipe, cache).hash(); }};
  try {
    return request.fixes.empty() ? plain.build(request) : build_with_fixes(request, plain, cache);
  } catch (const fs::filesystem_error& error) {
    throw_cache_error(error, cache);
  }
}

fs::path default_event_lists(const std::function<void(std::string_view line)>& progress) {
  return find_source(std::string(kDefaultKernel), cache_directory(), progress).root /
         kEventListsFolder;
}

BuiltImage build(const Request& request) {
  return build(request, embedded_recipe(), cache_directory());
}

}  // namespace pmusim::kernels
