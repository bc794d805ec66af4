#include "harness/kernels/sources/source.h"

#include <fmt/format.h>

#include "harness/kernels/cache.h"
#include "harness/kernels/sources/download.h"
#include "harness/kernels/sources/selection.h"
#include "harness/kernels/sources/unpack.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

// Creates the directory `tree`, and returns where its contents came from.
using Unpacker = std::function<std::string(const fs::path& tree)>;

Snapshot scan_tree(const fs::path& root, const fs::path& index) {
  return Snapshot::scan(root, index, is_mirrored, is_worth_entering);
}

std::string family_of(const fs::path& path) {
  return Hash().add(fs::canonical(path).native()).hex();
}

void add_entry(const fs::path& cache, const fs::path& entry, const Unpacker& unpack) {
  const Scratch scratch(cache);
  const fs::path fresh = scratch.path() / "entry";
  fs::create_directory(fresh);
  write_file(fresh / "origin", unpack(fresh / "tree"));
  write_file(fresh / "digest", scan_tree(fresh / "tree", fresh / "index").digest());
  publish(fresh, entry);
}

fs::path entry_named(const fs::path& cache, const std::string& name) {
  return cache / fmt::format("{}-v{}", name, kSelectionVersion);
}

Source cached_source(const fs::path& cache, const std::string& name, const Progress& progress,
                     const Unpacker& unpack) {
  const fs::path entry = entry_named(cache, name);
  if (!hold_until_exit(entry)) {
    const DirLock turn = DirLock::exclusive(cache / "locks" / entry.filename(), [&] {
      progress("waiting for another pmusim that is fetching this kernel");
    });
    if (!hold_until_exit(entry)) {
      add_entry(cache, entry, unpack);
      hold_until_exit(entry);
      prune_cache(cache);
    }
  }
  return {.root = entry / "tree",
          .index = entry / "index",
          .digest = read_file(entry / "digest"),
          .origin = read_file(entry / "origin")};
}

std::string release_in(std::string_view makefile) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view line : lines_of(makefile)) {
    if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
      values.emplace(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
    }
  }
  return fmt::format("{}.{}.{}{}", values["VERSION"], values["PATCHLEVEL"], values["SUBLEVEL"],
                     values["EXTRAVERSION"]);
}

bool is_cached_as_series(const KernelVersion& release, const fs::path& cache) {
  const fs::path entry = entry_named(cache, "series/" + release.series());
  return hold_until_exit(entry) && release_in(read_file(entry / "tree/Makefile")) == release.name();
}

Source version_source(const KernelVersion& wanted, const fs::path& cache,
                      const Progress& progress) {
  const auto unpack = [&](const fs::path& tree) {
    const Scratch scratch(cache);
    const Download download = download_kernel(wanted, scratch.path(), progress);
    progress("unpacking " + download.origin);
    try {
      unpack_tarball(download.tarball, tree);
    } catch (const InputError& error) {  // the user did not choose this file
      throw BuildError(download.origin + ": " + error.cause());
    }
    fs::copy_file(download.tarball, tree.parent_path() / "tarball");
    return download.origin;
  };
  const bool is_series = !wanted.sublevel || is_cached_as_series(wanted, cache);
  Source source = cached_source(cache, "series/" + (is_series ? wanted.series() : wanted.name()),
                                progress, unpack);
  source.family = wanted.series();
  source.tarball = source.root.parent_path() / "tarball";
  return source;
}

Source tarball_source(const std::string& tarball, const fs::path& cache, const Progress& progress) {
  const std::string family = family_of(tarball);
  const std::string key = Hash().add(family).add(change_stamp(tarball)).hex();
  Source source = cached_source(cache, "trees/" + key, progress, [&](const fs::path& tree) {
    progress("unpacking " + tarball);
    unpack_tarball(tarball, tree);
    return tarball;
  });
  source.origin = tarball;
  source.tarball = tarball;
  source.family = family;
  return source;
}

Source revision_source(const std::string& repository, const std::string& revision,
                       const fs::path& cache, const Progress& progress) {
  const std::string commit = resolve_revision(repository, revision);
  const std::string origin = repository + "@" + revision;
  const std::string family = family_of(repository);
  const std::string key = Hash().add(family).add(commit).hex();
  Source source = cached_source(cache, "trees/" + key, progress, [&](const fs::path& tree) {
    progress("unpacking " + origin);
    unpack_commit(repository, commit, tree);
    return std::string(commit);
  });
  source.origin = origin;
  source.repository = repository;
  source.commit = commit;
  source.family = family;
  return source;
}

Source directory_source(const std::string& directory, const fs::path& cache) {
  require_kernel_tree(directory, directory);
  Source source{.root = fs::canonical(directory), .origin = directory};
  source.family = family_of(directory);
  require_cache_outside(directory, cache);
  const fs::path entry = cache / "indexes" / source.family;
  fs::create_directories(entry);
  hold_until_exit(entry);
  source.index = entry / "index";
  source.digest = scan_tree(source.root, source.index).digest();
  return source;
}

KernelVersion version_named(const std::string& kernel) {
  constexpr std::pair kOldestSeries(6U, 1U);
  const std::optional<KernelVersion> version = parse_kernel_version(kernel);
  if (!version) {
    throw InputError(fmt::format(
        "unknown kernel {}: it is no version, such as 6.12, 7.3.8 or 7.4-rc1, and no existing "
        "path. For any other kernel, point at its tree: --kernel DIR, DIR@REV or TARBALL",
        in_quotes(kernel)));
  }
  if (std::pair(version->version, version->patchlevel) < kOldestSeries) {
    throw InputError(fmt::format(
        "unknown kernel {}: the oldest series that pmusim builds is {}.{}. To try an older one, "
        "point at its tree: --kernel DIR, DIR@REV or TARBALL",
        in_quotes(kernel), kOldestSeries.first, kOldestSeries.second));
  }
  return *version;
}

}  // namespace

Snapshot Source::snapshot() const {
  Snapshot tree = scan_tree(root, index);
  if (tree.digest() != digest) {
    throw BuildError(root.string() +
                     " has changed since it was first read; run again, or if it lies in the "
                     "cache, remove the folder above it");
  }
  return tree;
}

bool is_tested_series(const std::string& kernel) {
  return std::ranges::count(kSeries, kernel, &Series::name) != 0;
}

Source find_source(const std::string& kernel, const fs::path& cache, const Progress& progress) {
  if (is_tested_series(kernel)) {
    return version_source(version_named(kernel), cache, progress);
  }
  std::error_code error;
  if (fs::is_directory(kernel, error)) {
    return directory_source(kernel, cache);
  }
  if (fs::is_regular_file(kernel, error)) {
    return tarball_source(kernel, cache, progress);
  }
  // Both sides may have an @ of their own, as in linux@home@HEAD@{1}.
  for (std::size_t at = kernel.rfind('@'); at != std::string::npos && at > 0;
       at = kernel.rfind('@', at - 1)) {
    if (fs::is_directory(kernel.substr(0, at), error)) {
      return revision_source(kernel.substr(0, at), kernel.substr(at + 1), cache, progress);
    }
  }
  return version_source(version_named(kernel), cache, progress);
}

std::string release_of(const Snapshot& tree) {
  return release_in(tree.has("Makefile") ? tree.read("Makefile") : "");
}

}  // namespace pmusim::kernels
