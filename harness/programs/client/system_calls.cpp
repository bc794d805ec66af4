// The C functions that stand for system calls. They move arguments and results across, and leave
// all judgement to the server and its kernel.
#include <linux/perf_event.h>
#include <pmusim/perf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <memory>

#include "harness/programs/client/handle.h"

using namespace pmusim::capi;

namespace {

// Of an attr whose size is out of range, the kernel looks no further than the size.
std::string_view bytes_of(const perf_event_attr& attr) {
  const bool is_in_range = attr.size >= PERF_ATTR_SIZE_VER0 && attr.size <= kPageBytes;
  return {reinterpret_cast<const char*>(&attr), is_in_range ? attr.size : PERF_ATTR_SIZE_VER0};
}

struct CloseDescriptor {
  void operator()(const int* fd) const { close(*fd); }
};
using OwnedDescriptor = std::unique_ptr<const int, CloseDescriptor>;

}  // namespace

// The descriptor is of the memory that a mapping of the event will share with the server.
int pmusim_perf_event_open(pmusim_perf* machine, perf_event_attr* attr, pid_t pid, int cpu,
                           int group_fd, unsigned long flags) {
  return at_boundary(-1, [&] {
    Connection& server = server_of(machine);
    required(attr, "the attr");
    const int fd = memfd_create("pmusim-perf-event", MFD_CLOEXEC);
    if (fd < 0) {
      throw Failure::of_system("cannot make a descriptor");
    }
    OwnedDescriptor closed_on_failure(&fd);
    const Message reply = server.ask(
        Request::open, {fd, pid, cpu, group_fd, static_cast<std::int64_t>(flags)}, bytes_of(*attr));
    if (reply.words[0] != 0) {
      attr->size = reply.words[0];
      throw Failure(E2BIG, "perf_event_open: this kernel does not take an attr of that size");
    }
    const std::lock_guard lock(machine->mutex);
    machine->descriptors.insert(fd);
    return *closed_on_failure.release();
  });
}

ssize_t pmusim_perf_read(pmusim_perf* machine, int fd, void* buffer, size_t size) {
  return at_boundary<ssize_t>(-1, [&] {
    required(buffer, "the buffer");
    const auto wanted = static_cast<std::int64_t>(std::min(size, kMostMessageBytes));
    const Message reply = server_of(machine).ask(Request::read, {fd, wanted});
    return static_cast<ssize_t>(reply.bytes.copy(static_cast<char*>(buffer), size));
  });
}

int pmusim_perf_ioctl(pmusim_perf* machine, int fd, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  auto* const pointer = va_arg(arguments, std::int64_t*);
  va_end(arguments);
  return at_boundary(-1, [&] {
    const auto command = static_cast<std::uint32_t>(request);
    if (command == PERF_EVENT_IOC_PERIOD || command == PERF_EVENT_IOC_ID) {
      required(pointer, "the argument");
    }
    const std::int64_t argument =
        command == PERF_EVENT_IOC_PERIOD ? *pointer : reinterpret_cast<std::intptr_t>(pointer);
    const Message reply = server_of(machine).ask(Request::ioctl, {fd, command, argument});
    if (command == PERF_EVENT_IOC_ID) {
      *pointer = reply.words[0];
    }
    return static_cast<int>(reply.code);
  });
}

void* pmusim_perf_mmap(pmusim_perf* machine, void* address, size_t length, int protection,
                       int flags, int fd, off_t offset) {
  return at_boundary(MAP_FAILED, [&] {
    Connection& server = server_of(machine);
    server.ask(Request::mmap, {fd, static_cast<std::int64_t>(length), protection, flags, offset},
               {}, machine->owns(fd) ? fd : -1);
    void* mapped = mmap(address, length, protection, flags, fd, 0);
    if (mapped == MAP_FAILED) {
      throw Failure::of_system("mmap");
    }
    return mapped;
  });
}

int pmusim_perf_munmap(pmusim_perf* machine, int fd, void* address, size_t length) {
  return at_boundary(-1, [&] {
    server_of(machine).ask(Request::munmap, {fd});
    if (munmap(address, length) != 0) {
      throw Failure::of_system("munmap");
    }
    return 0;
  });
}

int pmusim_perf_poll(pmusim_perf* machine, int fd) {
  return at_boundary(
      -1, [&] { return static_cast<int>(server_of(machine).ask(Request::poll, {fd}).code); });
}

int pmusim_perf_close(pmusim_perf* machine, int fd) {
  return at_boundary(-1, [&] {
    Connection& server = server_of(machine);
    const std::lock_guard lock(machine->mutex);
    if (machine->descriptors.erase(fd) == 0) {
      throw Failure::no_event(fd);
    }
    // Last, so that no thread can open an event under this number before the server is done.
    const OwnedDescriptor closed_in_any_case(&fd);
    if (!server.is_inherited()) {
      server.ask(Request::close, {fd});
    }
    return 0;
  });
}

int pmusim_perf_prctl(pmusim_perf* machine, int option) {
  return at_boundary(-1, [&] {
    server_of(machine).ask(Request::prctl, {option});
    return 0;
  });
}

int pmusim_perf_rdpmc(pmusim_perf* machine, uint32_t counter, uint64_t* value) {
  return at_boundary(-1, [&] {
    *required(value, "the value") = server_of(machine).ask(Request::rdpmc, {counter}).words[0];
    return 0;
  });
}

ssize_t pmusim_perf_sysfs(pmusim_perf* machine, const char* path, char* text, size_t size) {
  return at_boundary<ssize_t>(-1, [&] {
    const Message reply = server_of(machine).ask(Request::sysfs, {}, required(path, "the path"));
    if (reply.bytes.size() >= size) {
      throw Failure(ERANGE, "the text needs " + std::to_string(reply.bytes.size() + 1) + " bytes");
    }
    std::memcpy(required(text, "the text"), reply.bytes.c_str(), reply.bytes.size() + 1);
    return static_cast<ssize_t>(reply.bytes.size());
  });
}
