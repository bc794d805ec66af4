#include "harness/kernels/fixed_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "harness/kernels/cache.h"
#include "harness/kernels/patches/fixes.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

bool does_build(const Request& request, const PlainBuilder& plain) {
  try {
    plain.build(request);
    return true;
  } catch (const BuildError&) {
    return false;
  } catch (const PatchError&) {
    return false;
  }
}

// Those that the compiler's message points to and that fail alone; else the first that fails alone.
std::vector<std::string> fixes_to_blame(const Request& request, std::string_view errors,
                                        const PlainBuilder& plain) {
  Request trial = request;
  trial.fixes.clear();
  plain.build(trial);  // throws if the kernel itself is at fault
  if (request.fixes.size() == 1) {
    return {request.fixes.begin()->first};
  }
  std::vector<std::string> names;
  for (const bool is_named : {true, false}) {
    for (const auto& [name, rule] : request.fixes) {
      trial.fixes = {{name, rule}};
      if ((is_named || names.empty()) &&
          is_named_in_errors({name, std::string(rule)}, errors) == is_named &&
          !does_build(trial, plain)) {
        names.push_back(name);
      }
    }
  }
  return names;
}

// Takes the fixes that do not compile out of the request. Finding them takes several builds, so the
// cache keeps their names.
BuiltImage build_what_compiles(Request& request, const PlainBuilder& plain,
                               const std::filesystem::path& cache) {
  const std::filesystem::path record = cache / "rules" / plain.hash(request) / "uncompilable";
  const std::optional<DirLock> hold = DirLock::shared(record.parent_path());
  std::string text = std::filesystem::exists(record) ? read_file(record) : "";
  while (true) {
    const std::vector<std::string_view> names = lines_of(text);
    std::erase_if(request.fixes, [&](const auto& fix) { return is_among(fix.first, names); });
    try {
      BuiltImage image = plain.build(request);
      image.left_out_fixes.insert(image.left_out_fixes.end(), names.begin(), names.end());
      std::ranges::sort(image.left_out_fixes);
      return image;
    } catch (const BuildError& error) {
      const std::vector<std::string> blamed = fixes_to_blame(request, error.what(), plain);
      if (blamed.empty()) {
        throw;
      }
      text += fmt::format("{}\n", fmt::join(blamed, "\n"));
      write_file_and_folder(record, text);
    }
  }
}

}  // namespace

BuiltImage build_with_fixes(const Request& request, const PlainBuilder& plain,
                            const std::filesystem::path& cache) {
  Request patched = request;
  patched.patches.clear();
  BuiltImage base = build_what_compiles(patched, plain, cache);
  if (request.patches.empty()) {
    return base;
  }
  patched.patches = request.patches;
  const auto throw_if_conflict = [&](const Place& place, const std::string& cause) {
    Request unfixed = request;
    unfixed.fixes.clear();
    if (does_build(unfixed, plain)) {
      throw PatchError(place,
                       "the patch conflicts with pmusim's own fixes; it builds without "
                       "--with-fixes, but with them: " +
                           cause);
    }
  };
  try {
    BuiltImage image = plain.build(patched);
    image.unpatched = base.sources;
    image.left_out_fixes = base.left_out_fixes;
    return image;
  } catch (const PatchError& error) {
    throw_if_conflict(error.place(), error.cause());
    throw;
  } catch (const BuildError& error) {
    throw_if_conflict({request.patches.back()}, error.what());
    throw;
  }
}

}  // namespace pmusim::kernels
