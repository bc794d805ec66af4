#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "harness/support/error.h"

namespace pmusim {

// Bad input, and where and why it must be refused.
struct Refusal {
  std::string input;
  int line;
  int column;
  std::string cause;  // part of it
};

inline void expect_refusals(const std::function<void(const std::string&)>& read,
                            const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    SCOPED_TRACE(refusal.input.substr(0, 200));
    try {
      read(refusal.input);
      ADD_FAILURE() << "accepted";
    } catch (const InputError& error) {
      EXPECT_EQ(error.place().line, refusal.line) << error.what();
      EXPECT_EQ(error.place().column, refusal.column) << error.what();
      EXPECT_NE(error.cause().find(refusal.cause), std::string::npos) << error.what();
    }
  }
}

}  // namespace pmusim
