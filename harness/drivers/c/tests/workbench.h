#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/support/files.h"
#include "harness/support/process.h"

namespace pmusim {

// A user's folder, and the real program to run in it.
class Workbench : public testing::Test {
 protected:
  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(path(name).parent_path());
    write_file(path(name), text);
  }

  CommandResult pmusim(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), PMUSIM_PROGRAM);
    return run_command({.arguments = arguments, .directory = folder_.path()});
  }

 private:
  TemporaryDirectory folder_;
};

}  // namespace pmusim
