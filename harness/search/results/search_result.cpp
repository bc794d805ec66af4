#include "harness/search/results/search_result.h"

namespace pmusim {

ReportedFailure reported_failure(const Shrunk& shrunk, const ImageRequest& request,
                                 const std::filesystem::path& home, const DebugInfo& debug_info) {
  return {std::string(check_name(shrunk.violation.check)), shrunk.violation.message, shrunk.steps,
          reproducer_text(shrunk, request, home, debug_info)};
}

}  // namespace pmusim
