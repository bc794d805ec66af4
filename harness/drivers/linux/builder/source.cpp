#include "harness/drivers/linux/builder/source.h"

#include <fmt/format.h>

#include "harness/drivers/linux/builder/cache.h"
#include "harness/drivers/linux/builder/download.h"
#include "harness/drivers/linux/builder/selection.h"
#include "harness/drivers/linux/builder/text.h"
#include "harness/drivers/linux/builder/unpack.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

namespace pmusim::linux_builder {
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

Source cached_source(const fs::path& cache, const std::string& name, const Progress& progress,
                     const Unpacker& unpack) {
  const fs::path entry = cache / fmt::format("{}-v{}", name, kSelectionVersion);
  if (!hold_until_exit(entry)) {
    const Hold turn = Hold::exclusive(cache / "locks" / entry.filename(), [&] {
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

Source series_source(const Series& series, const fs::path& cache, const Progress& progress) {
  const auto unpack = [&](const fs::path& tree) {
    const Scratch scratch(cache);
    const Download download = download_series(series, scratch.path(), progress);
    progress("unpacking " + download.origin);
    try {
      unpack_tarball(download.tarball, tree);
    } catch (const InputError& error) {  // the user did not choose this file
      throw BuildError(download.origin + ": " + error.cause());
    }
    fs::copy_file(download.tarball, tree.parent_path() / "tarball");
    return download.origin;
  };
  Source source = cached_source(cache, fmt::format("series/{}", series.name), progress, unpack);
  source.family = series.name;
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
  const fs::path place = fs::weakly_canonical(cache);
  if (place == source.root || lies_under(place.native(), source.root.native())) {
    throw InputError({directory},
                     fmt::format("the cache, {}, lies in this tree, which must not be written to; "
                                 "set PMUSIM_CACHE to a place outside it",
                                 cache.string()));
  }
  const fs::path entry = cache / "indexes" / source.family;
  fs::create_directories(entry);
  hold_until_exit(entry);
  source.index = entry / "index";
  source.digest = scan_tree(source.root, source.index).digest();
  return source;
}

[[noreturn]] void refuse_kernel(const std::string& kernel) {
  std::vector<std::string_view> names;
  for (const Series& series : kSeries) {
    names.push_back(series.name);
  }
  throw InputError(fmt::format(
      "unknown kernel '{}': it is no series ({}), and no existing DIR, DIR@REV or tarball", kernel,
      fmt::join(names, ", ")));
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

Source find_source(const std::string& kernel, const fs::path& cache, const Progress& progress) {
  for (const Series& series : kSeries) {
    if (kernel == series.name) {
      return series_source(series, cache, progress);
    }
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
  refuse_kernel(kernel);
}

std::string release_of(const Snapshot& tree) {
  const std::string makefile = tree.has("Makefile") ? tree.read("Makefile") : "";
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view line : lines_of(makefile)) {
    if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
      values.emplace(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
    }
  }
  return fmt::format("{}.{}.{}{}", values["VERSION"], values["PATCHLEVEL"], values["SUBLEVEL"],
                     values["EXTRAVERSION"]);
}

}  // namespace pmusim::linux_builder
