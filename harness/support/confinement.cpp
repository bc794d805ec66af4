#include "harness/support/confinement.h"

#include "harness/support/error.h"
#include "harness/support/seccomp_filters.h"

namespace pmusim {
namespace {

enum class Confinement { off, wanted, done, impossible };

Confinement confinement = Confinement::off;
bool are_patches_trusted = false;

}  // namespace

void enable_confinement(bool trusts_patches) {
  confinement = Confinement::wanted;
  are_patches_trusted = trusts_patches;
}

void confine_process(bool is_patched) {
  if (confinement == Confinement::wanted) {
    confinement = filter_own_system_calls() ? Confinement::done : Confinement::impossible;
  }
  if (confinement == Confinement::impossible && is_patched && !are_patches_trusted) {
    throw InputError(
        "this system takes no seccomp filter, so the patched driver would run with all your "
        "rights; if you trust the patch, give --trust-patch");
  }
}

}  // namespace pmusim
