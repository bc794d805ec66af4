#include "harness/programs/server/perf_calls.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "harness/machine/calls/ioctls.h"
#include "harness/machine/calls/open_close.h"
#include "harness/machine/calls/reads.h"
#include "harness/machine/calls/unmapping.h"
#include "harness/programs/server/refusal.h"
#include "harness/scenario/limits.h"
#include "harness/support/strings.h"

namespace pmusim::capi {
namespace {

// Stands for a descriptor that is no event, so that the kernel refuses it in its own order.
constexpr std::uint64_t kNoDescriptor = 1U << 30;

void check_open_flags(std::uint64_t flags) {
  constexpr std::uint64_t kNotModelled =
      PERF_FLAG_FD_NO_GROUP | PERF_FLAG_FD_OUTPUT | PERF_FLAG_PID_CGROUP;
  if ((flags & ~(kNotModelled | PERF_FLAG_FD_CLOEXEC)) != 0) {
    throw Failure(EINVAL, fmt::format("perf_event_open: unknown flags in {:#x}", flags));
  }
  if ((flags & kNotModelled) != 0) {
    throw Failure::not_modelled("flags of perf_event_open other than PERF_FLAG_FD_CLOEXEC");
  }
}

void check_mapping(std::uint64_t length, std::int64_t flags, std::int64_t offset) {
  if (length == 0) {
    throw Failure(EINVAL, "mmap: the length is 0");
  }
  if ((flags & MAP_SHARED) == 0) {
    throw Failure(EINVAL, "mmap: an event's mapping must be MAP_SHARED");
  }
  if (offset != 0) {
    throw Failure::not_modelled("AUX areas, or any mapping at an offset");
  }
  if ((length - 1) / kPageBytes > kRingPageLimit.most) {
    throw Failure(ENOMEM, fmt::format("mmap: a ring has at most {} pages", kRingPageLimit.most));
  }
}

std::optional<TaskIndex> task_with(std::int64_t pid, const StepContext& context) {
  const Placement& placement = context.machine.placement;
  return pid == 0 ? placement.task_on(context.cpu) : placement.task_with(pid);
}

// A real program must not get an event that seems to work and tells it nothing.
std::optional<std::string> unmodelled_part_of(const EncodedEvent& event) {
  const auto missed = std::ranges::find_if(event.unmodelled, [](const Unmodelled& each) {
    return each.fate != Unmodelled::Fate::unseen;
  });
  return missed != event.unmodelled.end() ? std::optional(missed->what) : std::nullopt;
}

}  // namespace

void PerfCalls::learn_pmus(const StepContext& context) {
  for (const std::string& path : context.settings.list(context.cpu, PMUSIM_SYSFS)) {
    const std::vector<std::string_view> parts = split(path, '/');
    if (parts.size() == 2 && parts.back() == "type") {
      const std::string type = context.settings.read(context.cpu, PMUSIM_SYSFS, {path});
      pmus_[parse_number(type, {path})] = parts.front();
    }
  }
}

Event PerfCalls::event_for(const StepContext& context, const Message& request) const {
  const auto [fd, pid, cpu, group_fd, flags] = request.words;
  const std::string name = events_.name_of(fd);
  Event event{.name = name,
              .spelling = {name},
              .leader = events_.find(events_.name_of(group_fd)),
              .task = task_with(pid, context)};
  request.bytes.copy(reinterpret_cast<char*>(&event.attributes), sizeof event.attributes);
  if (cpu >= 0 && cpu < session_.setup().scenario.cpu_count) {
    event.cpu = cpu;
  }
  const perf_event_attr& attr = event.attributes.attr;
  if (attr.write_backward != 0) {
    throw Failure::not_modelled("backward ring buffers");
  }
  // A generic event can name its PMU in the upper half of its config.
  const bool is_generic = attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE;
  const std::uint64_t type = is_generic ? attr.config >> PERF_PMU_TYPE_SHIFT : attr.type;
  if (type >= PERF_TYPE_MAX && pmus_.contains(type)) {
    event.pmu = {pmus_.at(type)};
    event.overrides.push_back({{"type"}, attr.type});
  }
  return event;
}

Message PerfCalls::open(const Message& request) {
  const Words& words = request.words;
  check_open_flags(words[4]);
  const std::string name = events_.name_of(words[0]);
  if (events_.find(name)) {
    close(request);  // the program closed that number behind the library's back
  }
  Message reply;
  session_.call("open: " + name, [&](const StepContext& context) {
    if (pmus_.empty()) {
      learn_pmus(context);
    }
    const Event event = event_for(context, request);
    const EventIndex index = events_.add(context, event);
    if (const auto missed = unmodelled_part_of(context.machine.events.encoded(index));
        missed && session_.is_for_exec) {
      events_.remove(context, index);
      throw Failure(EOPNOTSUPP, Failure::not_modelled(*missed).what());
    }
    const std::uint64_t group_fd = event.leader     ? context.fd_of(*event.leader)
                                   : words[3] == -1 ? ~0ULL
                                                    : kNoDescriptor;
    const Address buffer = context.buffer();
    session_.driver().write(buffer, request.bytes.data(), request.bytes.size());
    const std::int64_t result =
        calls::open_verbatim(context, index,
                             {buffer, static_cast<std::uint64_t>(words[1]),
                              static_cast<std::uint64_t>(words[2]), group_fd});
    if (result < 0) {
      events_.remove(context, index);
    }
    if (result == -E2BIG) {
      reply.words[0] = session_.driver().load<perf_event_attr>(buffer).size;
    }
    unless_refused(reply.words[0] != 0 ? 0 : result, "perf_event_open");
  });
  return reply;
}

Message PerfCalls::read(const Message& request) {
  const EventIndex index = events_.of_descriptor(request.words[0]);
  Message reply;
  session_.call("read: " + events_.name_of(request.words[0]), [&](const StepContext& context) {
    reply.bytes.resize(unless_refused(calls::read(context, index, request.words[1]), "read"));
    session_.driver().read(context.buffer(), reply.bytes.data(), reply.bytes.size());
  });
  return reply;
}

step::Ioctl PerfCalls::ioctl_for(const Message& request) const {
  const std::int64_t argument = request.words[2];
  step::Ioctl ioctl{events_.of_descriptor(request.words[0]),
                    static_cast<unsigned>(request.words[1]), static_cast<std::uint64_t>(argument)};
  switch (ioctl.request) {
    case PERF_EVENT_IOC_REFRESH:  // the kernel takes this one as an int
      ioctl.argument = static_cast<std::uint32_t>(argument);
      break;
    case PERF_EVENT_IOC_SET_OUTPUT:
      ioctl.argument_event = events_.find(events_.name_of(static_cast<int>(argument)));
      ioctl.argument = static_cast<int>(argument) == -1 ? ~0ULL : kNoDescriptor;
      break;
    case PERF_EVENT_IOC_SET_FILTER:
    case PERF_EVENT_IOC_SET_BPF:
    case PERF_EVENT_IOC_QUERY_BPF:
    case PERF_EVENT_IOC_MODIFY_ATTRIBUTES:
      throw Failure::not_modelled("the ioctls for filters, BPF and breakpoints");
    default:
      break;
  }
  return ioctl;
}

Message PerfCalls::ioctl(const Message& request) {
  const step::Ioctl ioctl = ioctl_for(request);
  Message reply;
  const std::string text =
      fmt::format("ioctl: {{{}: {:#x}}}", events_.name_of(request.words[0]), ioctl.request);
  session_.call(text, [&](const StepContext& context) {
    reply.code = unless_refused(calls::ioctl(context, ioctl), "ioctl");
    reply.words[0] = session_.driver().load<std::int64_t>(context.buffer());
  });
  return reply;
}

Message PerfCalls::mmap(const Message& request) {
  const Words& words = request.words;
  const EventIndex index = events_.of_descriptor(words[0]);
  const std::uint64_t length = words[1];
  check_mapping(length, words[3], words[4]);
  session_.call("mmap: " + events_.name_of(words[0]), [&](const StepContext& context) {
    // A ring whose tail the program cannot write is overwritten, as if it were always drained.
    if (!session_.has_ring(index)) {
      session_.setup().scenario.events[index].manual_drain = (words[2] & PROT_WRITE) != 0;
    }
    unless_refused(calls::mmap(context, index, (length - 1) / kPageBytes), "mmap");
    session_.share_ring(index, context.machine.events[index].ring, request.descriptor);
  });
  return {};
}

Message PerfCalls::munmap(const Message& request) {
  const EventIndex index = events_.of_descriptor(request.words[0]);
  session_.call("munmap: " + events_.name_of(request.words[0]), [&](const StepContext& context) {
    if (request.words[1] != 0) {
      unless_refused(
          context.cpus.call(context.cpu, context.entries().munmap, {context.fd_of(index), 1}),
          "munmap");
      throw Failure::not_modelled("splitting the mapping of an event");
    }
    unless_refused(calls::munmap(context, index), "munmap");
  });
  return {};
}

Message PerfCalls::poll(const Message& request) {
  const EventIndex index = events_.of_descriptor(request.words[0]);
  Message reply;
  session_.call("poll: " + events_.name_of(request.words[0]), [&](const StepContext& context) {
    reply.code = unless_refused(calls::poll(context, index), "poll");
  });
  return reply;
}

Message PerfCalls::fasync(const Message& request) {
  const EventIndex index = events_.of_descriptor(request.words[0]);
  session_.call("fcntl: " + events_.name_of(request.words[0]), [&](const StepContext& context) {
    unless_refused(calls::fasync(context, index, request.words[1] != 0), "fcntl");
  });
  return {};
}

Message PerfCalls::close(const Message& request) {
  const EventIndex index = events_.of_descriptor(request.words[0]);
  session_.forget_ring(index);
  if (!session_.has_stopped()) {
    session_.call("close: " + events_.name_of(request.words[0]), [&](const StepContext& context) {
      calls::close(context, index);
      events_.remove(context, index);
    });
  }
  return {};
}

Message PerfCalls::prctl(const Message& request) {
  const std::int64_t option = request.words[0];
  if (option != PR_TASK_PERF_EVENTS_ENABLE && option != PR_TASK_PERF_EVENTS_DISABLE) {
    throw Failure::not_modelled("a prctl() that is not about perf events");
  }
  const bool enables = option == PR_TASK_PERF_EVENTS_ENABLE;
  session_.call(enables ? "prctl: enable" : "prctl: disable", [&](const StepContext& context) {
    unless_refused(calls::prctl(context, enables), "prctl");
  });
  return {};
}

Message PerfCalls::rdpmc(const Message& request) {
  const auto counter = static_cast<std::uint32_t>(request.words[0]);
  std::optional<std::uint64_t> value;
  session_.call(fmt::format("rdpmc: {:#x}", counter), [&](const StepContext& context) {
    value = session_.platform().read_pmc(context.cpu, counter, model::Ring::user);
    context.cpus.catch_up();
  });
  if (!value) {
    throw Failure(EPERM, fmt::format("RDPMC of counter {:#x} faults in user mode", counter));
  }
  return {.words = {static_cast<std::int64_t>(*value)}};
}

Message PerfCalls::sysfs(const Message& request) {
  std::optional<std::string> text;
  session_.call("sysfs: " + printable(request.bytes), [&](const StepContext& context) {
    text = context.settings.try_read(context.cpu, PMUSIM_SYSFS, request.bytes);
  });
  if (!text) {
    throw Failure(ENOENT, "sysfs has no file " + in_quotes(request.bytes));
  }
  return {.bytes = *text};
}

}  // namespace pmusim::capi
