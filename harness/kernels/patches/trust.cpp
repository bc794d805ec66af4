#include "harness/kernels/patches/trust.h"

#include <fmt/format.h>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"
#include "harness/support/sandbox.h"

namespace pmusim::kernels {
namespace {

void require_sandbox(const Place& place, const std::string& what) {
  if (const std::optional<std::string> reason = why_no_sandbox()) {
    throw InputError(place,
                     fmt::format("{}, which can run any command, and there is no sandbox: {}. "
                                 "If you trust the patch, give --trust-patch",
                                 what, *reason));
  }
}

// Errs on the side of yes. A rule can also set spatch's options, or include a rule with a script.
void check_rule(const Patch& patch) {
  constexpr std::string_view kTelltales[] = {"script", "initialize", "finalize"};
  int number = 0;
  for (const std::string_view line : lines_of(patch.text)) {
    ++number;
    std::string spaced(line);
    std::ranges::replace_if(
        spaced, [](unsigned char letter) { return letter != '_' && !std::isalnum(letter); }, ' ');
    const std::vector<std::string_view> words = words_of(spaced);
    const bool has_directive =
        contains(line, "#") &&
        (contains(line, "spatch") || (contains(line, "include") && contains(line, "cocci")));
    if (has_directive || std::ranges::find_first_of(words, kTelltales) != words.end()) {
      require_sandbox({patch.name, number}, "the rule may have a script");
    }
  }
}

}  // namespace

void require_sandbox_for_scripts(const std::vector<Patch>& patches) {
  for (const Patch& patch : patches) {
    if (patch.is_semantic) {
      check_rule(patch);
    }
    for (const FileChange& change : patch.changes) {
      if (is_built(change.path()) && is_script(change.path())) {
        require_sandbox(change.place(), "the patch changes " + change.path());
      }
    }
  }
}

}  // namespace pmusim::kernels
