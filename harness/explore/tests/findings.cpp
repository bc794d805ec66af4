#include "harness/explore/tests/findings.h"
namespace pmusim::mixes {
std::optional<std::string_view> finding_behind(const Mix&, const Failure&) { return {}; }
}
