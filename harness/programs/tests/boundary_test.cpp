#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "harness/programs/protocol/message.h"
#include "harness/programs/tests/perf_test.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

long try_create(const char* description) {
  pmusim_perf* machine = pmusim_perf_create(description);
  pmusim_perf_destroy(machine);
  return machine == nullptr ? -1 : 0;
}

TEST(Boundary, ABadDescriptionIsExplained) {
  EXPECT_REFUSED(try_create("skylak-x"), EINVAL, "did you mean 'skylake-x'");
  EXPECT_REFUSED(try_create("cpu: zen4\ncpuz: 2"), EINVAL, "description:2:1: unknown key 'cpuz'");
  EXPECT_REFUSED(try_create("{cpu: zen4, patch: none.diff}"), EINVAL, "none.diff");
  EXPECT_REFUSED(try_create("{cpu: zen4, sysctl: {nothing: 1}}"), EINVAL, "unknown sysctl");
  EXPECT_REFUSED(try_create(""), EINVAL, "description");
  EXPECT_REFUSED(try_create(std::string(70'000, 'x').c_str()), EINVAL, "at most 65536 bytes");
  EXPECT_REFUSED(try_create(nullptr), EFAULT, "null pointer");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a server was left behind";
}

TEST(Boundary, AKernelThatCannotBeHadIsToldFromABadDescription) {
  const TemporaryDirectory folder;
  write_file(folder.path() / "file", "");
  const auto create_with_a_file_for_a_cache = [&] {
    setenv("PMUSIM_CACHE", (folder.path() / "file").c_str(), 1);
    std::fputs(failure_of(try_create("zen4")).c_str(), stderr);
    _exit(0);
  };
  EXPECT_EXIT(create_with_a_file_for_a_cache(), testing::ExitedWithCode(0),
              "ENOEXEC: .*PMUSIM_CACHE");
}

TEST(Boundary, TheServerRefusesALibraryOfAnotherVersion) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), 0);
  const pid_t server = fork();
  if (server == 0) {
    dup2(ends[1], STDIN_FILENO);
    _exit(execl(PMUSIM_PROGRAM, PMUSIM_PROGRAM, nullptr));
  }
  close(ends[1]);
  capi::send_message(ends[0], {.words = {capi::kProtocolVersion + 1}, .bytes = "zen4"});
  const capi::Message reply = capi::receive_message(ends[0]).value_or(capi::Message{});
  EXPECT_EQ(reply.code, -ENOEXEC);
  EXPECT_THAT(reply.bytes, HasSubstr("different versions"));
  close(ends[0]);
  waitpid(server, nullptr, 0);
}

TEST(Boundary, TheKernelsRefusalsComeBackAsErrno) {
  const Booted machine;
  EXPECT_REFUSED(machine.try_open(user_event(0, 77)), ENOENT, "the kernel returned ENOENT");
  EXPECT_REFUSED(machine.try_open(branches(), -1, -1, -1), EINVAL, "kernel");
  EXPECT_REFUSED(machine.try_open(branches(), -1, -1, 5), EINVAL, "kernel");
  EXPECT_REFUSED(machine.try_open(branches(), -1, 4242), ESRCH, "kernel");
  EXPECT_REFUSED(machine.try_open(branches(), STDERR_FILENO), EBADF, "kernel");
  const int fd = machine.open(branches());
  std::uint64_t zero = 0;
  EXPECT_REFUSED(pmusim_perf_read(machine, fd, &zero, 4), ENOSPC, "kernel");
  EXPECT_REFUSED(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_PERIOD, &zero), EINVAL, "kernel");
  EXPECT_REFUSED(pmusim_perf_ioctl(machine, fd, 0x24ff, 0), ENOTTY, "kernel");
  EXPECT_REFUSED(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_SET_OUTPUT, 2), EBADF, "kernel");
  EXPECT_REFUSED(machine.try_map(fd, 1 + 3), EINVAL, "kernel");
  machine.retire("branches", 8);
  EXPECT_THAT(machine.read(fd), ElementsAre(8));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Boundary, TheSizeOfAnAttrIsTheKernelsToJudge) {
  const Booted machine;
  struct {
    perf_event_attr attr = branches();
    std::array<char, 512> newer{};
  } large;
  large.attr.size = sizeof large;
  EXPECT_DONE(pmusim_perf_event_open(machine, &large.attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
  large.newer.back() = 1;
  EXPECT_REFUSED(pmusim_perf_event_open(machine, &large.attr, 0, -1, -1, 0), E2BIG, "size");
  EXPECT_GE(large.attr.size, PERF_ATTR_SIZE_VER7);
  EXPECT_LT(large.attr.size, sizeof large);
  large.attr.size = 0;
  EXPECT_DONE(machine.try_open(large.attr));
  large.attr.size = 1U << 30;
  EXPECT_REFUSED(machine.try_open(large.attr), E2BIG, "size");
}

TEST(Boundary, WhatIsWrongOrNotModelledLeavesTheMachineRunning) {
  const Booted machine;
  perf_event_attr attr = branches();
  const int fd = machine.open(attr);
  const auto map = [&](std::size_t length, int flags, off_t offset) {
    return reinterpret_cast<long>(
        pmusim_perf_mmap(machine, nullptr, length, PROT_READ, flags, fd, offset));
  };
  EXPECT_REFUSED(map(0, MAP_SHARED, 0), EINVAL, "length");
  EXPECT_REFUSED(map(kPage, MAP_PRIVATE, 0), EINVAL, "MAP_SHARED");
  EXPECT_REFUSED(map(kPage, MAP_SHARED, kPage), ENOSYS, "AUX");
  EXPECT_REFUSED(map(1ULL << 40, MAP_SHARED, 0), ENOMEM, "at most 32768 pages");
  EXPECT_REFUSED(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_SET_FILTER, "x"), ENOSYS, "filters");
  EXPECT_REFUSED(pmusim_perf_event_open(machine, &attr, 0, 0, -1, PERF_FLAG_PID_CGROUP), ENOSYS,
                 "flags");
  EXPECT_REFUSED(pmusim_perf_event_open(machine, &attr, 0, 0, -1, 0x100), EINVAL, "0x100");
  attr.write_backward = 1;
  EXPECT_REFUSED(machine.try_open(attr), ENOSYS, "backward");

  EXPECT_REFUSED(pmusim_perf_retire(machine, "branchez", 1), EINVAL, "did you mean 'branches'");
  EXPECT_REFUSED(pmusim_perf_retire(machine, "cpu-clock", 1), EINVAL, "cpu-clock");
  EXPECT_REFUSED(pmusim_perf_retire(machine, "branches", ~0ULL), EINVAL, "past the limit");
  EXPECT_REFUSED(pmusim_perf_tick(machine, ~0ULL), EINVAL, "past the limit");
  EXPECT_REFUSED(pmusim_perf_step(machine, "overflow: fd999"), EINVAL, "steps:1:11: unknown event");
  EXPECT_REFUSED(pmusim_perf_step(machine, ("close: " + event_name(fd)).c_str()), EINVAL,
                 "the program's own");
  EXPECT_REFUSED(pmusim_perf_step(machine, "{tick: 1, during: {at: anywhere, do: {nmi: other}}}"),
                 EINVAL, "for scenario files");
  std::array<char, 1> text{};
  EXPECT_REFUSED(pmusim_perf_sysfs(machine, "gpu/type", text.data(), 1), ENOENT, "gpu/type");
  EXPECT_REFUSED(pmusim_perf_sysfs(machine, "cpu/type", text.data(), 1), ERANGE, "2 bytes");

  machine.retire("branches", 8);
  EXPECT_THAT(machine.read(fd), ElementsAre(8));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Boundary, NullPointersAndForeignDescriptorsAreRefused) {
  const Booted machine;
  const int fd = machine.open(branches());
  std::uint64_t value = 0;
  const char* text = nullptr;
  EXPECT_REFUSED(pmusim_perf_tick(nullptr, 1), EFAULT, "the machine");
  EXPECT_REFUSED(pmusim_perf_event_open(machine, nullptr, 0, -1, -1, 0), EFAULT, "the attr");
  EXPECT_REFUSED(pmusim_perf_read(machine, fd, nullptr, 8), EFAULT, "the buffer");
  EXPECT_REFUSED(pmusim_perf_ioctl(machine, fd, PERF_EVENT_IOC_ID, nullptr), EFAULT, "argument");
  EXPECT_REFUSED(pmusim_perf_violation(machine, 0, &text, &text), EINVAL, "only 0 violations");
  EXPECT_REFUSED(pmusim_perf_close(machine, STDERR_FILENO), EBADF, "descriptor 2 is no event");
  EXPECT_NE(fcntl(STDERR_FILENO, F_GETFD), -1);
  EXPECT_DONE(pmusim_perf_close(machine, fd));
  EXPECT_EQ(fcntl(fd, F_GETFD), -1);
  EXPECT_REFUSED(pmusim_perf_read(machine, fd, &value, 8), EBADF, "no event");
  EXPECT_REFUSED(machine.try_map(fd, 1), EBADF, "no event");
}

TEST(Boundary, ANumberClosedBehindTheLibrarysBackCanBeUsedAgain) {
  const Booted machine;
  const int fd = machine.open(branches());
  machine.retire("branches", 5);
  close(fd);
  ASSERT_EQ(machine.open(branches()), fd);
  EXPECT_THAT(machine.read(fd), ElementsAre(0));
  EXPECT_THAT(machine.finish(), IsEmpty());
}

TEST(Boundary, AMachineHasRoomForThousandsOfEvents) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const Booted machine;
  perf_event_attr attr = user_event(PERF_COUNT_SW_DUMMY, PERF_TYPE_SOFTWARE);
  attr.disabled = 1;
  for (int opened = 0; opened < 2000; ++opened) {
    machine.open(attr);
  }
  EXPECT_THAT(machine.read(machine.open(attr)), ElementsAre(0));
}

TEST(Boundary, AStoppedMachineSaysWhy) {
  const Booted finished;
  const int fd = finished.open(branches());
  EXPECT_THAT(finished.finish(), IsEmpty());
  EXPECT_REFUSED(pmusim_perf_tick(finished, 1), EIO, "has been finished");
  EXPECT_DONE(pmusim_perf_close(finished, fd));

  const Booted inconclusive;
  perf_event_attr attr = user_event(0x81d0, PERF_TYPE_RAW);
  attr.sample_period = 100;
  attr.precise_ip = 2;
  const std::string fill =
      "fill-pebs: {room: 1e5, with: " + event_name(inconclusive.open(attr)) + "}";
  EXPECT_REFUSED(pmusim_perf_step(inconclusive, fill.c_str()), EIO, "cannot leave room");
  EXPECT_REFUSED(pmusim_perf_finish(inconclusive), EIO, "cannot leave room");

  const Booted crashed;
  crashed.map(crashed.open(attr), 1 + 1);
  crashed.step("wrmsr: {DS_AREA: 0x1000}");
  pmusim_perf_retire(crashed, "r81d0", 1000);
  EXPECT_THAT(crashed.finish(), Contains(StartsWith("no-crash: ")));
}

TEST(Boundary, ALostServerIsAnErrorAndNoSignal) {
  const Booted machine;
  const pid_t server =
      std::stoi(read_file("/proc/self/task/" + std::to_string(getpid()) + "/children"));
  ASSERT_EQ(kill(server, SIGKILL), 0);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_REFUSED(pmusim_perf_tick(machine, 1), EIO, "process has ended");
  }
}

TEST(Boundary, MachinesThreadsAndForksKeepApart) {
  const Booted intel;
  const Booted amd("{cpu: zen4, cpus: 4}");
  const int on_intel = intel.open(branches());
  const int on_amd = amd.open(branches());
  const auto work = [&] {
    for (int round = 0; round < 100; ++round) {
      intel.retire("branches", 1);
      amd.retire("branches", 2);
    }
  };
  std::thread other(work);
  work();
  other.join();
  const pid_t child = fork();
  if (child == 0) {
    const bool is_refused = pmusim_perf_tick(intel, 1) == -1 && errno == ENOSYS;
    pmusim_perf_destroy(intel);
    _exit(is_refused ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(intel.read(on_intel), ElementsAre(200));
  EXPECT_THAT(amd.read(on_amd), ElementsAre(400));
}

TEST(Boundary, TheTraceIsWrittenAtTheEnd) {
  const TemporaryDirectory folder;
  const auto traced = [&](const char* name) {
    return "{cpu: zen4, trace: '" + (folder.path() / name).string() + "'}";
  };
  Booted(traced("a trace")).open(branches());
  EXPECT_THAT(read_file(folder.path() / "a trace"),
              AllOf(HasSubstr("open: fd"), HasSubstr("wrmsr")));
  EXPECT_REFUSED(pmusim_perf_finish(Booted(traced("no/trace"))), EINVAL, "no/trace");
}

}  // namespace
}  // namespace pmusim
