// The calls on events, which go to the machine, and on mappings, which it has to hear of.
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>

#include "harness/programs/exec/calls/system_call.h"

namespace pmusim::exec {
namespace {

using capi::Request;

// Stands for a descriptor that is no event, so that the kernel refuses it in its own order.
constexpr std::int64_t kNoEvent = 0;

std::int64_t event_at(const Call& call, int fd) {
  const EventFiles::File* file = fd != -1 ? call.world.events.find(call.task, fd) : nullptr;
  return fd == -1 ? -1 : file != nullptr ? file->event : kNoEvent;
}

Result on_perf_event_open(const Call& call) {
  const Address size_field = call[0] + offsetof(perf_event_attr, size);
  const auto size = call.task.load<std::uint32_t>(size_field);
  const bool is_in_range = size >= PERF_ATTR_SIZE_VER0 && size <= capi::kPageBytes;
  const std::int64_t event = call.world.events.next_event();
  const capi::Message reply =
      call.world.machine.call(call.task, Request::open,
                              {event, call.as_int(1), call.as_int(2),
                               event_at(call, call.as_int(3)), static_cast<std::int64_t>(call[4])},
                              call.task.read(call[0], is_in_range ? size : PERF_ATTR_SIZE_VER0));
  if (reply.words[0] != 0) {
    call.task.store(size_field, static_cast<std::uint32_t>(reply.words[0]));
    return -E2BIG;
  }
  return call.world.events.give(call.task, event, (call[4] & PERF_FLAG_FD_CLOEXEC) != 0);
}

Result on_ioctl(const Call& call) {
  const auto request = static_cast<std::uint32_t>(call[1]);
  const EventFiles::File* file = call.world.events.find(call.task, call[0]);
  if (file == nullptr || request == FIOCLEX || request == FIONCLEX || request == FIONBIO) {
    return kForHost;
  }
  const std::int64_t argument =
      request == PERF_EVENT_IOC_PERIOD       ? call.task.load<std::int64_t>(call[2])
      : request == PERF_EVENT_IOC_SET_OUTPUT ? event_at(call, call.as_int(2))
                                             : static_cast<std::int64_t>(call[2]);
  const capi::Message reply =
      call.world.machine.call(call.task, Request::ioctl, {file->event, request, argument});
  if (request == PERF_EVENT_IOC_ID) {
    call.task.store(call[2], reply.words[0]);
  }
  return reply.code;
}

Result on_close(const Call& call) {
  const EventFiles::File* file =
      call.world.events.find(call.task, call[call.number == SYS_close ? 0 : 1]);
  if (file == nullptr) {
    return kForHost;
  }
  const std::int64_t result = call.task.make_call();
  call.world.events.close_if_unused(*file);
  return result;
}

std::vector<EventMapping> mappings_within(const Call& call, Address start, std::uint64_t size) {
  std::vector<EventMapping> found;
  std::ranges::copy_if(
      call.task.process.mappings, std::back_inserter(found), [&](const EventMapping& mapping) {
        return size != 0 && mapping.start < start + size && start < mapping.start + mapping.size;
      });
  return found;
}

// The mappings of events that the range has, none of which it may split.
std::vector<EventMapping> whole_mappings(const Call& call, Address start, std::uint64_t size) {
  std::vector<EventMapping> mappings = mappings_within(call, start, size);
  for (const EventMapping& mapping : mappings) {
    if (mapping.start < start || mapping.start + mapping.size >= start + size + capi::kPageBytes) {
      call.world.machine.call(call.task, Request::munmap, {mapping.event, 1});
    }
  }
  return mappings;
}

void forget(const Call& call, std::span<const EventMapping> mappings) {
  for (const EventMapping& gone : mappings) {
    std::erase_if(call.task.process.mappings,
                  [&](const EventMapping& each) { return each.start == gone.start; });
    call.world.machine.call(call.task, Request::munmap, {gone.event});
    call.world.events.close_if_unused(*call.world.events.find(gone.event));
  }
}

Result on_munmap(const Call& call) {
  const std::vector<EventMapping> mappings = whole_mappings(call, call[0], call[1]);
  if (mappings.empty()) {
    return kForHost;
  }
  const std::int64_t result = call.task.make_call();
  if (result == 0) {
    forget(call, mappings);
  }
  return result;
}

Result map_event(const Call& call, const EventFiles::File& file) {
  const auto word = [&](unsigned index) { return static_cast<std::int64_t>(call[index]); };
  call.world.machine.call(call.task, Request::mmap,
                          {file.event, word(1), call.as_int(2), call.as_int(3), word(5)}, {},
                          file.own.number());
  const std::int64_t start = call.task.make_call();
  if (start < 0) {
    call.world.machine.call(call.task, Request::munmap, {file.event});
    return start;
  }
  const std::uint64_t size = (call[1] + capi::kPageBytes - 1) / capi::kPageBytes * capi::kPageBytes;
  call.task.raw(SYS_madvise, start, size, MADV_DONTFORK);
  call.task.process.mappings.push_back({static_cast<Address>(start), size, file.event});
  return start;
}

Result on_mmap(const Call& call) {
  for (const EventMapping& old :
       whole_mappings(call, call[0], (call[3] & MAP_FIXED) != 0 ? call[1] : 0)) {
    call.task.make_other_call(SYS_munmap, {old.start, old.size});
    forget(call, {&old, 1});
  }
  if (const auto* file =
          (call[3] & MAP_ANONYMOUS) == 0 ? call.world.events.find(call.task, call[4]) : nullptr) {
    return map_event(call, *file);
  }
  // With no event there is nobody to tell.
  if (call.world.events.is_empty()) {
    return kForHost;
  }
  const std::int64_t start = call.task.make_call();
  if (start >= 0) {
    call.world.tell_of_mappings(call.task, start,
                                (start + call[1] + capi::kPageBytes - 1) & -capi::kPageBytes);
  }
  return start;
}

Result on_mprotect(const Call& call) {
  if (call.world.events.is_empty()) {
    return kForHost;
  }
  const std::int64_t result = call.task.make_call();
  if (result == 0) {
    call.world.tell_of_mappings(call.task, call[0],
                                (call[0] + call[1] + capi::kPageBytes - 1) & -capi::kPageBytes);
  }
  return result;
}

Result on_mremap(const Call& call) {
  const Address start = call[0];
  const std::uint64_t old_size = call[1];
  const std::uint64_t size = call[2];
  const bool is_moved = (call[3] & MREMAP_FIXED) != 0;
  if (is_moved && !mappings_within(call, call[4], size).empty()) {
    return call.unsupported("mremap() onto an event's mapping");
  }
  if (mappings_within(call, start, old_size).empty()) {
    return kForHost;
  }
  if (size > old_size) {
    return -EFAULT;
  }
  const auto cut = whole_mappings(call, start + size, old_size - size);
  const auto moved = whole_mappings(call, start, is_moved ? size : 0);
  if (size < old_size) {
    call.task.make_other_call(SYS_munmap, {start + size, old_size - size});
    forget(call, cut);
  }
  const std::int64_t result =
      call.task.make_other_call(SYS_mremap, {start, size, size, call[3], call[4]});
  for (EventMapping& mapping : call.task.process.mappings) {
    if (result >= 0 && std::ranges::count(moved, mapping.start, &EventMapping::start) != 0) {
      mapping.start += result - start;
    }
  }
  return result;
}

Result on_madvise(const Call& call) {
  return call.as_int(2) == MADV_DOFORK && !mappings_within(call, call[0], call[1]).empty()
             ? Result(call.unsupported("MADV_DOFORK on an event's mapping"))
             : kForHost;
}

Result on_prctl(const Call& call) {
  constexpr std::size_t kLongestName = 15;
  const int option = call.as_int(0);
  if (option == PR_TASK_PERF_EVENTS_ENABLE || option == PR_TASK_PERF_EVENTS_DISABLE) {
    return call.world.machine.call(call.task, Request::prctl, {option}).code;
  }
  if (option == PR_SET_NAME) {
    const std::string name = call.task.read_some(call[1], kLongestName);
    call.task.name = name.substr(0, name.find('\0'));
    return call.world.machine.call(call.task, Request::rename, {}, call.task.name).code;
  }
  if (option == PR_GET_NAME) {
    call.task.write(call[1], call.task.name + '\0');
    return 0;
  }
  return kForHost;
}

constexpr Handler kEventHandlers[] = {
    {SYS_perf_event_open, on_perf_event_open},
    {SYS_ioctl, on_ioctl},
    {SYS_close, on_close},
    {SYS_dup2, on_close},
    {SYS_dup3, on_close},
    {SYS_mmap, on_mmap},
    {SYS_munmap, on_munmap},
    {SYS_mprotect, on_mprotect},
    {SYS_mremap, on_mremap},
    {SYS_madvise, on_madvise},
    {SYS_prctl, on_prctl},
};

}  // namespace

Result read_event(const Call& call, const EventFiles::File& file) {
  if (call.number != SYS_read) {
    return call.unsupported("any call but read() to read an event");
  }
  const auto wanted =
      static_cast<std::int64_t>(std::min<std::uint64_t>(call[2], capi::kMostMessageBytes));
  const std::string bytes =
      call.world.machine.call(call.task, Request::read, {file.event, wanted}).bytes;
  call.task.write(call[1], bytes);
  return std::ssize(bytes);
}

Result control_event(const Call& call, EventFiles::File& file) {
  switch (call.as_int(1)) {
    case F_SETFL:
      if (const bool is_async = (call[2] & O_ASYNC) != 0; is_async != file.is_async) {
        call.world.machine.call(call.task, Request::fasync, {file.event, is_async ? 1 : 0});
        file.is_async = is_async;
        file.program_fd = call.as_int(0);
      }
      return call.with(2, call.as_int(2) & ~O_ASYNC);
    case F_GETFL:
      return (call.with(2, 0) & O_NONBLOCK) | O_RDWR | (file.is_async ? O_ASYNC : 0);
    case F_SETSIG:
      file.signal = call.as_int(2);
      return 0;
    case F_GETSIG:
      return file.signal;
    case F_GETOWN:
      return file.owner;
    case F_GETOWN_EX:
      call.task.store(call[2],
                      f_owner_ex{file.is_owner_a_thread ? F_OWNER_TID : F_OWNER_PID, file.owner});
      return 0;
    case F_SETOWN:
    case F_SETOWN_EX: {
      const auto owner = call.as_int(1) == F_SETOWN ? f_owner_ex{F_OWNER_PID, call.as_int(2)}
                                                    : call.task.load<f_owner_ex>(call[2]);
      if (owner.pid < 0 || owner.type == F_OWNER_PGRP) {
        return call.unsupported("a process group as the owner of an event");
      }
      if (owner.pid != 0 && call.world.task_with(owner.pid) == nullptr) {
        return -ESRCH;
      }
      file.owner = owner.pid;
      file.is_owner_a_thread = owner.type == F_OWNER_TID;
      return 0;
    }
    default:
      return kForHost;
  }
}

std::span<const Handler> event_handlers() {
  return kEventHandlers;
}

}  // namespace pmusim::exec
