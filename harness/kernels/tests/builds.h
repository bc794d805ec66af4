#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "harness/kernels/build_errors.h"
#include "harness/kernels/kbuild/recipe.h"
#include "harness/kernels/tests/fake_kernel.h"

namespace pmusim::kernels {

class Builds : public FakeKernel {
 protected:
  // Compiling the runtime is most of a tiny build, so the tests do it once between them.
  Builds() { share_runtime(); }

  void share_runtime() const {
    static const TemporaryDirectory runtime;
    fs::create_directories(cache_);
    fs::create_directory_symlink(runtime.path(), cache_ / "runtimes");
  }

  BuiltImage built(const std::vector<std::string>& diffs = {}, bool with_resctrl = false) {
    Request request{.kernel = kernel_,
                    .jobs = 2,
                    .with_resctrl = with_resctrl,
                    .trusts_patches = trusts_patches_};
    request.progress = [this](std::string_view line) { progress_(std::string(line)); };
    for (const std::string& diff : diffs) {
      request.patches.push_back(file_with(std::to_string(request.patches.size()) + ".diff", diff));
    }
    lines_.clear();
    return build(request, recipe_, cache_);
  }

  std::string failure_of(const std::vector<std::string>& diffs = {}) {
    return message_of<BuildError>([&] { built(diffs); });
  }

  std::vector<std::string> compiled() const {
    std::vector<std::string> files;
    for (const std::string& line : lines_) {
      if (line.starts_with("compiling ")) {
        files.push_back(line.substr(line.find(' ') + 1));
      }
    }
    return files;
  }

  // False if the build finished before anything killed it.
  bool is_killed_in_child(const std::function<void(const std::string&)>& on_progress) {
    const pid_t child = fork();
    if (child == 0) {
      progress_ = on_progress;
      EXPECT_NO_THROW(built());
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  }

  std::string kernel_ = tree_;
  bool trusts_patches_ = false;
  Recipe recipe_{
      .config = "# a comment\nCONFIG_SMP=y\nCONFIG_REFUSED_BUT_UNKNOWN=y\n",
      .objects =
          "# a comment\ndriver arch/x86/events/core.c\n"
          "service lib/helper.c\nservice lib/absent.c?\nleft-out arch/x86/events/old.c\n",
      .services = {{"drain.c", "#include \"drain.h\"\nvoid drain(void) {}\n"},
                   {"drain.h", "#include <pmusim_runtime.h>\n"}}};
  std::string diff_ = diff_to(kCore, core_with("count +", "count -"));
};

}  // namespace pmusim::kernels
