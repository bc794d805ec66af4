#include "harness/support/seccomp_filters.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <cerrno>
#include <memory>

#include "harness/support/descriptor.h"
#include "harness/support/files.h"

namespace pmusim {
namespace {

using SeccompFilter = std::unique_ptr<void, void (*)(scmp_filter_ctx)>;

constexpr std::uint32_t kRefusal = SCMP_ACT_ERRNO(EPERM);

constexpr int kHarmlessCalls[] = {
    // Memory
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(mprotect),
    SCMP_SYS(madvise), SCMP_SYS(futex), SCMP_SYS(arch_prctl),
    // Open descriptors
    SCMP_SYS(read), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev), SCMP_SYS(lseek),
    SCMP_SYS(close), SCMP_SYS(poll), SCMP_SYS(ppoll), SCMP_SYS(recvmsg), SCMP_SYS(recvfrom),
    SCMP_SYS(sendmsg), SCMP_SYS(sendto), SCMP_SYS(ftruncate), SCMP_SYS(getdents64),
    // UBSan probes an address by writing it to a pipe
    SCMP_SYS(pipe), SCMP_SYS(pipe2),
    // Looking at files
    SCMP_SYS(fstat), SCMP_SYS(stat), SCMP_SYS(lstat), SCMP_SYS(newfstatat), SCMP_SYS(statx),
    SCMP_SYS(access), SCMP_SYS(faccessat), SCMP_SYS(faccessat2), SCMP_SYS(readlinkat),
    SCMP_SYS(readlink), SCMP_SYS(getcwd),
    // The process itself
    SCMP_SYS(rt_sigaction), SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(setitimer), SCMP_SYS(restart_syscall), SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday),
    SCMP_SYS(getrusage), SCMP_SYS(getrandom), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(sysinfo),
    SCMP_SYS(sched_getaffinity), SCMP_SYS(sched_yield), SCMP_SYS(wait4), SCMP_SYS(exit),
    SCMP_SYS(exit_group)};

scmp_arg_cmp argument_is(unsigned index, std::uint64_t value, std::uint64_t mask = 0xffffffff) {
  return {index, SCMP_CMP_MASKED_EQ, mask, value};
}

}  // namespace

const std::string& filter_against_sockets() {
  static const std::string program = [] {
    const SeccompFilter filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
    for (const int call : {SCMP_SYS(socket), SCMP_SYS(socketpair), SCMP_SYS(io_uring_setup),
                           SCMP_SYS(keyctl), SCMP_SYS(add_key), SCMP_SYS(request_key)}) {
      seccomp_rule_add(filter.get(), kRefusal, call, 0);
    }
    const Descriptor file(memfd_create("filter", MFD_CLOEXEC));
    seccomp_export_bpf(filter.get(), file.number());
    return read_file(fmt::format("/proc/self/fd/{}", file.number()));
  }();
  return program;
}

bool filter_own_system_calls() {
  const SeccompFilter filter(seccomp_init(kRefusal), seccomp_release);
  const auto allow_if = [&](int call, const scmp_arg_cmp& condition) {
    seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call, 1, &condition);
  };
  for (const int call : kHarmlessCalls) {
    seccomp_rule_add(filter.get(), SCMP_ACT_ALLOW, call, 0);
  }
  allow_if(SCMP_SYS(openat), argument_is(2, O_RDONLY, O_ACCMODE | O_CREAT | O_TRUNC));
  for (const int command : {F_GETFD, F_SETFD, F_GETFL}) {
    allow_if(SCMP_SYS(fcntl), argument_is(1, command));
  }
  allow_if(SCMP_SYS(ioctl), argument_is(1, TCGETS));
  allow_if(SCMP_SYS(tgkill), argument_is(0, getpid()));
  // Before Linux 5.16 a filter would also turn on a slow mitigation of speculative store bypass.
  seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_SSB, 1);
  return seccomp_load(filter.get()) == 0;
}

}  // namespace pmusim
