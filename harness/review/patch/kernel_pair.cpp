#include "harness/review/patch/kernel_pair.h"

#include <fmt/format.h>

#include "harness/search/recheck/wording.h"
#include "harness/search/shrink/reproducer.h"
#include "harness/search/triage/describe.h"
#include "harness/support/hash.h"

namespace pmusim::review {
namespace {

// Its check, the function to blame if there is one, and a hash of its wording.
std::string cause_key(const Violation& violation, const DebugInfo& debug_info) {
  constexpr std::size_t kHashDigits = 6;
  const SourceFrame* frame = causes::blamed_frame(violation, debug_info);
  const std::string function = frame == nullptr ? "" : frame->function + '-';
  return fmt::format("{}-{}{}", check_name(violation.check), function,
                     Hash().add(recheck::wording_of(violation)).hex().substr(0, kHashDigits));
}

}  // namespace

KernelPair::KernelPair(const PatchImages& images, unsigned machine_size,
                       const recheck::ShouldStop& should_stop)
    : base(images.before, machine_size, should_stop),
      release(images.release ? std::make_unique<recheck::OtherKernel>(*images.release, machine_size,
                                                                      should_stop)
                             : nullptr),
      driver(images.after),
      platform(machine_size),
      images_(images) {}

FoundFailure KernelPair::describe(const Shrunk& shrunk, const std::string& cpu,
                                  const std::string& origin) {
  const DebugInfo& debug_info = driver.debug_info();
  FoundFailure found{
      .cause = cause_key(shrunk.violation, debug_info),
      .check = std::string(check_name(shrunk.violation.check)),
      .message = shrunk.violation.message,
      .scenario = reproducer_text(shrunk, images_.request, "/failure.yaml", debug_info),
      .steps = shrunk.steps,
      .cpu = cpu,
      .origin = origin,
      .is_resctrl = images_.is_resctrl,
      .base_blocks =
          base.run({one_line(shrunk.document), shrunk.file, shrunk.schedule}, true).blocks};
  coverage::BlockRecorder recorder(driver);
  Runner(shrunk.document, shrunk.file, patched).attempt(shrunk.schedule);
  found.blocks = recorder.take_runs();
  return found;
}

}  // namespace pmusim::review
