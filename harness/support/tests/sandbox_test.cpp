#include "harness/support/sandbox.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <csignal>

#include "harness/support/confinement.h"
#include "harness/support/error.h"
#include "harness/support/files.h"
#include "harness/support/forked_job.h"
#include "harness/support/resource_error.h"

namespace pmusim {
namespace {

class Sandbox : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::optional<std::string> reason = why_no_sandbox()) {
      GTEST_SKIP() << *reason;
    }
    write_file(shown_.path() / "file", "shown");
    write_file(hidden_.path() / "file", "hidden");
  }

  // The script finds its own folder, a readable one and a hidden one in $1, $2 and $3.
  CommandResult run(const std::string& script) const {
    return run_in_sandbox(
        {.arguments = {"sh", "-c", script, "sh", own_.path(), shown_.path(), hidden_.path()}},
        {{shown_.path()}, own_.path()});
  }

  TemporaryDirectory own_;
  TemporaryDirectory shown_;
  TemporaryDirectory hidden_;
};

TEST_F(Sandbox, WritesOnlyItsOwnFolderAndReadsOnlyWhatItIsGiven) {
  const auto permissions = std::filesystem::status(shown_.path() / "file").permissions();
  run("cat $2/file $3/file > $1/copy; echo x > $2/file; echo x > $3/file; chmod 0 $2/file");
  EXPECT_EQ(read_sandbox_file(own_.path(), "copy"), "shown");
  EXPECT_EQ(read_file(shown_.path() / "file"), "shown");
  EXPECT_EQ(read_file(hidden_.path() / "file"), "hidden");
  EXPECT_EQ(std::filesystem::status(shown_.path() / "file").permissions(), permissions);
}

TEST_F(Sandbox, HasNoNetworkAndSeesNoOtherProcess) {
  EXPECT_EQ(run("grep -c : /proc/net/dev").output, "1\n");
  EXPECT_THAT(run("grep Seccomp: /proc/self/status").output, testing::HasSubstr("2"));
  EXPECT_EQ(run("grep -l support_test /proc/*/comm").output, "");
}

TEST_F(Sandbox, CannotHaveAHiddenFileReadForIt) {
  run("ln -s $3/file $1/link");
  EXPECT_THROW(read_sandbox_file(own_.path(), "link"), BuildError);
}

TEST_F(Sandbox, TellsAFullDiskFromAFailure) {
  EXPECT_THROW(run("LC_ALL=C cat $2/file > /dev/full"), ResourceError);
  EXPECT_EQ(run("echo '  12 | puts(\"No space left on device\");' >&2; exit 1").status, 1);
}

TEST(Confinement, LeavesAProcessOnlyItsDescriptorsAndReading) {
  const TemporaryDirectory folder;
  const std::string file = folder.path() / "file";
  write_file(file, "text");
  ForkedJob job([&, parent = getpid()](const Descriptor& pipe) {
    enable_confinement(false);
    confine_process(true);
    std::string said = read_file(std::filesystem::canonical(folder.path() / ".") / "file");
    const auto note = [&](const char* what, long result) {
      said += result < 0 && errno == EPERM ? "" : what;
    };
    note(" write", open(file.c_str(), O_WRONLY));
    note(" truncate", open(file.c_str(), O_RDONLY | O_TRUNC));
    note(" create", open((file + "2").c_str(), O_RDONLY | O_CREAT, 0600));
    note(" unlink", unlink(file.c_str()));
    note(" socket", socket(AF_UNIX, SOCK_STREAM, 0));
    note(" signal", kill(parent, 0));
    note(" exec", execl("/bin/true", "true", nullptr));
    return pipe.write_all(said);
  });
  std::string said;
  while (job.is_running()) {
    job.receive(said);
  }
  EXPECT_EQ(said, "text");
}

}  // namespace
}  // namespace pmusim
