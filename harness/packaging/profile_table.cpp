// usage: profile-table OUTPUT
// Writes the built-in profiles as C++, so that the model's library needs no YAML reader.
#include <cstdio>
#include <exception>

#include "harness/packaging/profile_code.h"
#include "harness/scenario/profile/profile_loader.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

std::string profile_table() {
  std::string profiles;
  for (const std::string& name : builtin_profiles()) {
    profiles +=
        ProfileCode::of(load_profile({.kind = Node::Kind::scalar, .text = name}, ".")) + ",";
  }
  return fmt::format(R"(#include "model/profiles/built_in.h"
std::span<const pmusim::model::Profile> pmusim::model::built_in_profiles() {{
  static const Profile profiles[] = {{{}}};
  return profiles;
}}
)",
                     profiles);
}

}  // namespace
}  // namespace pmusim

int main(int argc, char** argv) {
  try {
    pmusim::write_file(argc == 2 ? argv[1] : "/dev/stdout", pmusim::profile_table());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
