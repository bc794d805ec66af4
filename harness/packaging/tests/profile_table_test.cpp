#include <gtest/gtest.h>

#include "harness/packaging/profile_code.h"
#include "harness/scenario/profile/profile_loader.h"
#include "model/profiles/built_in.h"

namespace pmusim {
namespace {

TEST(ProfileTable, HoldsWhatTheFilesSay) {
  EXPECT_EQ(model::built_in_profiles().size(), builtin_profiles().size());
  for (const std::string& name : builtin_profiles()) {
    EXPECT_EQ(ProfileCode::of(model::built_in_profile(name)),
              ProfileCode::of(load_profile({.kind = Node::Kind::scalar, .text = name}, ".")));
  }
  EXPECT_EQ(model::built_in_profile("lunarlake").core_types.at(1).counters, 0x77'0000'00ff);
}

TEST(ProfileTable, RefusesAnUnknownName) {
  EXPECT_THROW(model::built_in_profile("zen1"), std::invalid_argument);
}

}  // namespace
}  // namespace pmusim
