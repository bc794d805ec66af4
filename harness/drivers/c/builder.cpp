#include "harness/drivers/c/builder.h"

#include <fmt/format.h>

#include <boost/algorithm/string/erase.hpp>
#include <functional>

#include "harness/drivers/toolchain/toolchain.h"
#include "harness/drivers/toolchain/tools.h"
#include "harness/kernels/builder.h"
#include "harness/kernels/cache.h"
#include "harness/support/error.h"
#include "harness/support/hash.h"

namespace pmusim {

std::span<const EmbeddedFile> c_kit_files();
std::span<const EmbeddedFile> built_in_driver_files();

namespace c_builder {
namespace {

namespace fs = std::filesystem;
using Flags = std::vector<std::string>;
using Files = std::span<const EmbeddedFile>;
using Paths = std::vector<fs::path>;

constexpr std::size_t kEntriesKept = 128;

// Finds the entry in the cache, or has `fill` make it.
fs::path cached(const Hash& hash, const std::function<void(const fs::path& fresh)>& fill) {
  const fs::path cache = kernels::cache_directory();
  fs::path entry = cache / "drivers" / hash.hex();
  try {
    if (!kernels::hold_until_exit(entry)) {
      const kernels::Scratch scratch(cache);
      const fs::path fresh = scratch.path() / "entry";
      fs::create_directory(fresh);
      fill(fresh);
      kernels::prune_folder(entry.parent_path(), kEntriesKept);
      kernels::publish(fresh, entry);
      kernels::hold_until_exit(entry);
    }
  } catch (const fs::filesystem_error& error) {
    kernels::throw_cache_error(error, cache);
  }
  return entry;
}

Hash hash_of(Files files) {
  Hash hash;
  for (const EmbeddedFile& file : files) {
    hash.add(file.name).add(file.text);
  }
  return hash;
}

Paths c_files_in(const fs::path& folder, Files files) {
  Paths paths;
  for (const EmbeddedFile& file : files) {
    if (file.name.ends_with(".c")) {
      paths.push_back(folder / file.name);
    }
  }
  return paths;
}

fs::path object_of(fs::path source) {
  return source.replace_extension(".o");
}

std::string shown_as_pmusim(const fs::path& folder) {
  return fmt::format("-ffile-prefix-map={}=pmusim", folder.string());
}

// A folder with the kit's sources and objects, and every header that a driver can include.
fs::path compiled_kit() {
  return cached(hash_of(c_kit_files()).add(toolchain::fingerprint()), [](const fs::path& fresh) {
    toolchain::write_headers(fresh);
    toolchain::write_embedded(c_kit_files(), fresh);
    for (const fs::path& source : c_files_in(fresh, c_kit_files())) {
      toolchain::compile(source, toolchain::Role::service, {shown_as_pmusim(fresh)},
                         object_of(source));
    }
  });
}

Flags all_flags(const fs::path& kit, const Flags& own) {
  // Warnings are not shown, and these are all but sure to be mistakes.
  Flags flags = {"-I" + kit.string(), shown_as_pmusim(kit), "-Werror=implicit-function-declaration",
                 "-Werror=incompatible-pointer-types", "-Werror=return-type"};
  flags.insert(flags.end(), own.begin(), own.end());
  return flags;
}

// Stored schedules and shards name an image by its hash, so that must not depend on the cache's
// place.
std::string without_cache_path(const std::string& text, const fs::path& kit) {
  return boost::erase_all_copy(text, kit.parent_path().string());
}

BuiltDriver build(const fs::path& kit, const Paths& sources, const Flags& flags, Hash hash) {
  for (const std::string& flag : flags) {
    hash.add(without_cache_path(flag, kit));
  }
  const fs::path entry = cached(hash, [&](const fs::path& fresh) {
    const TemporaryDirectory objects(fresh);
    toolchain::LinkRequest link{.cache = kit, .output = fresh / "image.elf"};
    for (const fs::path& source : sources) {
      link.objects.push_back(objects.path() / object_of(source.filename()));
      toolchain::compile(source, toolchain::Role::driver, flags, link.objects.back());
    }
    for (const fs::path& source : c_files_in(kit, c_kit_files())) {
      link.objects.push_back(object_of(source));
    }
    toolchain::link(link);
  });
  return {entry / "image.elf", sources.front().parent_path(), hash.hex()};
}

}  // namespace

BuiltDriver build_file(const fs::path& source, const Flags& flags) {
  const fs::path kit = compiled_kit();
  const Flags all = all_flags(kit, flags);
  // The preprocessor's output stands for the headers, wherever they lie.
  return build(kit, {fs::absolute(source)}, all,
               Hash()
                   .add(read_file(source))
                   .add(without_cache_path(toolchain::preprocess(source, all), kit)));
}

BuiltDriver build_built_in(std::string_view name, const Flags& flags) {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : built_in_driver_files()) {
    if (fs::path(file.name).parent_path() == name) {
      files.push_back(file);
    }
  }
  const fs::path folder = cached(
      hash_of(files), [&](const fs::path& fresh) { toolchain::write_embedded(files, fresh); });
  const fs::path kit = compiled_kit();
  BuiltDriver built = build(kit, c_files_in(folder, files), all_flags(kit, flags), hash_of(files));
  built.sources = folder;
  return built;
}

}  // namespace c_builder
}  // namespace pmusim
