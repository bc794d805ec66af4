#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/kernels/cache.h"
#include "harness/kernels/tools.h"
#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::kernels {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

// Has kbuild's interface: O=, two configurations, a generated header, and rule_cc_o_c.
inline constexpr const char* kFakeMakefile = R"(VERSION = 9
PATCHLEVEL = 1
SUBLEVEL = 2
EXTRAVERSION = -rc3
ifndef INSIDE
$(MAKECMDGOALS): inside ; @:
inside: ; $(MAKE) -C $(O) -f ../Makefile INSIDE=1 $(MAKECMDGOALS)
else
CC = gcc
c_flags = -Wp,-MMD,x.d -nostdinc -I. -I../include -I../include/uapi -O2 -Wall -fno-PIE \
  -mcmodel=kernel -mno-red-zone -mno-sse -fno-omit-frame-pointer -fno-stack-protector \
  -fcf-protection=none -fno-asynchronous-unwind-tables -DNAME='"two words"' $(KCFLAGS)
allnoconfig: ; grep -v REFUSED $(KCONFIG_ALLCONFIG) > .config
allyesconfig: ; echo CONFIG_NET=y | cat - $(KCONFIG_ALLCONFIG) > .config
-include .config
c_flags += $(if $(filter y,$(CONFIG_NET)),-DCONFIG_NET) $(if $(filter n,$(CONFIG_64BIT)),-DCONFIG_X86_32)
-include ../arch/x86/events/Makefile
prepare: generated.h
generated.h: ../scripts/generate ; ../scripts/generate > $@
$(filter %.o,$(MAKECMDGOALS)): generated.h ; mkdir -p $(@D); $(rule_cc_o_c)
endif
)";

inline constexpr const char* kCore = "arch/x86/events/core.c";
inline constexpr const char* kCoreText = R"(#include <generated.h>
#include <limit.h>
#include "perf_event.h"

int count;
const char name[] = NAME;

void drain(void);

int handle(void)
{
	drain();
	return count + STEP + LIMIT + GENERATED;
}
)";

using Texts = std::map<std::string, std::string>;

inline Texts texts_under(const fs::path& root) {
  Texts texts;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    texts[entry.path().lexically_relative(root)] = entry.is_regular_file() ? read_file(entry) : "";
  }
  return texts;
}

// What `action` throws, which must be exactly an Error.
template <typename Error, typename Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    EXPECT_EQ(typeid(error), typeid(Error)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

// A tiny tree that looks like a kernel's, and an empty cache.
class FakeKernel : public testing::Test {
 protected:
  FakeKernel() {
    const Texts files = {{"Makefile", kFakeMakefile},
                         {"Kconfig", "config SMP\nconfig REFUSED\n"},
                         {kCore, kCoreText},
                         {"arch/x86/events/perf_event.h", "#define STEP 1\n"},
                         {"include/uapi/limit.h", "#define LIMIT 2\n"},
                         {"kernel/events/core.c", "int other(void) { return 1; }\n"},
                         {"arch/x86/events/Makefile", "real-obj-y := arch/x86/events/core.o\n"},
                         {"arch/x86/Kconfig", "config X86\n"},
                         {"MAINTAINERS", "Nobody\n"},
                         {"lib/helper.c", "int helper(void) { return 2; }\n"},
                         {"lib/unused.c", "int unused;\n"},
                         {"drivers/net/Kconfig", "config NET\n"},
                         {"drivers/net/card.c", "int card;\n"},
                         {"tools/perf/pmu-events/arch/x86/mapfile.csv", "models\n"}};
    for (const auto& [path, text] : files) {
      write_file_and_folder(tree_ / path, text);
    }
    write_script(tree_ / "scripts/generate", "echo '#define GENERATED 3'");
  }

  ~FakeKernel() override {
    for (const auto& [name, value] : saved_variables_) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  void set_variable(const std::string& name, const std::string& value) {
    const char* old = std::getenv(name.c_str());
    saved_variables_.emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
    setenv(name.c_str(), value.c_str(), 1);
  }

  static void write_script(const fs::path& path, const std::string& body) {
    write_file_and_folder(path, "#!/bin/sh\n" + body + "\n");
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }

  static std::string run(std::vector<std::string> arguments, const fs::path& directory) {
    return run_or_throw(isolated_command(std::move(arguments), directory), "set-up failed");
  }

  std::string git(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=test", "-c", "user.email=test@"});
    return run(std::move(arguments), tree_);
  }

  void commit() const {
    git({"init", "--quiet"});
    git({"add", "--all"});
    git({"commit", "--quiet", "--message=Change it"});
  }

  fs::path file_with(const std::string& name, const std::string& text) const {
    write_file(top_.path() / name, text);
    return top_.path() / name;
  }

  // A diff that turns one file of the tree into `text`.
  std::string diff_to(const std::string& path, const std::string& text) const {
    return run_command({.arguments = {"diff", "-uN", "--label", "a/" + path, "--label", "b/" + path,
                                      tree_ / path, "-"},
                        .input = text})
        .output;
  }

  static std::string core_with(const std::string& from, const std::string& to) {
    std::string text = kCoreText;
    return text.replace(text.find(from), from.size(), to);
  }

  TemporaryDirectory top_;
  fs::path tree_ = top_.path() / "linux";
  fs::path cache_ = top_.path() / "cache";
  std::vector<std::string> lines_;
  Progress progress_ = [this](const std::string& line) { lines_.push_back(line); };

 private:
  std::map<std::string, std::optional<std::string>> saved_variables_;
};

}  // namespace pmusim::kernels
