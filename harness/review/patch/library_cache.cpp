#include "harness/review/patch/library_cache.h"

#include <filesystem>

#include "harness/kernels/builder.h"
#include "harness/kernels/cache.h"
#include "harness/run/message.h"
#include "harness/support/hash.h"

namespace pmusim::review {

LibraryOutcomes outcomes_on(const DriverFiles& base, const LibraryJob& job) {
  LibraryOutcomes outcomes = run_library(job, base);
  search_lost_anchors(job, base, outcomes);
  return outcomes;
}

LibraryOutcomes kept_outcomes_on(const DriverFiles& base, const LibraryJob& job) {
  // The program holds the checks and the library, and decides how a message is laid out.
  Hash key = Hash().add(read_file("/proc/self/exe")).add(base.hash);
  for (const LibraryScenario& scenario : job.library) {
    key.add(scenario.name);
  }
  const std::filesystem::path entry = kernels::cache_directory() / "libraries" / key.hex();
  if (const auto held = kernels::DirLock::shared(entry)) {
    return decode_message<LibraryOutcomes>(read_file(entry / "outcomes"));
  }
  LibraryOutcomes outcomes = outcomes_on(base, job);
  const kernels::Scratch scratch(kernels::cache_directory());
  const std::filesystem::path fresh = scratch.path() / "entry";
  kernels::write_file_and_folder(fresh / "outcomes", encode_message(outcomes));
  kernels::publish(fresh, entry);
  return outcomes;
}

}  // namespace pmusim::review
