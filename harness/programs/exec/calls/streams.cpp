// The calls that may wait for a descriptor. The host makes each only once it would not block, so
// that other tasks can run meanwhile.
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "harness/programs/exec/calls/system_call.h"
#include "harness/records/excess.h"

namespace pmusim::exec {
namespace {

bool can_block(const struct stat& status) {
  return !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISBLK(status.st_mode);
}

// One of the streams that the program was started with.
bool is_from_outside(const struct stat& status) {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat own{};
        fstat(fd, &own) == 0 && own.st_dev == status.st_dev && own.st_ino == status.st_ino) {
      return true;
    }
  }
  return false;
}

bool is_ready(const Call& call, short events) {
  std::string bytes = bytes_of(pollfd{call.as_int(0), events});
  return call.task.raw_with(bytes, SYS_poll, Inside{}, 1, 0) != 0;
}

bool is_nonblocking(const Call& call) {
  const bool has_flags_third = call.number == SYS_recvmsg || call.number == SYS_sendmsg;
  const bool has_flags_fourth = call.number == SYS_recvfrom || call.number == SYS_sendto;
  const std::uint64_t flags = has_flags_third ? call[2] : has_flags_fourth ? call[3] : 0;
  return (flags & MSG_DONTWAIT) != 0 ||
         (call.task.raw(SYS_fcntl, call[0], F_GETFL) & O_NONBLOCK) != 0;
}

Result on_read(const Call& call) {
  const std::optional<struct stat> status = status_of(call.task, call[0]);
  if (const EventFiles::File* file = status ? call.world.events.find(*status) : nullptr) {
    return read_event(call, *file);
  }
  if (!status || !can_block(*status) || (call.number == SYS_read && call[2] == 0) ||
      is_ready(call, POLLIN) || is_nonblocking(call)) {
    return kForHost;
  }
  call.wait().is_for_outside = is_from_outside(*status);
  return call.block(true);
}

std::vector<iovec> pieces_to_write(const Call& call) {
  if (call.number == SYS_write) {
    return {value_in<iovec>(bytes_of(call[1]) + bytes_of(call[2]))};
  }
  std::vector<iovec> pieces(std::min<std::uint64_t>(call[2], IOV_MAX));
  const std::size_t size = pieces.size() * sizeof(iovec);
  call.task.read(call[1], size).copy(reinterpret_cast<char*>(pieces.data()), size);
  return pieces;
}

// A stream that is ready surely takes PIPE_BUF bytes, and no more.
Result write_in_pieces(const Call& call, std::span<const iovec> pieces) {
  std::uint64_t& done = call.wait().progress;
  std::uint64_t before = 0;
  for (const iovec& piece : pieces) {
    while (done < before + piece.iov_len) {
      const std::uint64_t offset = done - before;
      const Result result =
          is_ready(call, POLLOUT)
              ? call.task.raw(SYS_write, call[0],
                              reinterpret_cast<Address>(piece.iov_base) + offset,
                              std::min<std::uint64_t>(piece.iov_len - offset, PIPE_BUF))
              : call.block(done == 0);
      if (result.kind != Result::Kind::done || result.value < 0) {
        return result.kind == Result::Kind::done && done > 0 ? static_cast<std::int64_t>(done)
                                                             : result;
      }
      done += result.value;
    }
    before += piece.iov_len;
  }
  return static_cast<std::int64_t>(done);
}

Result on_write(const Call& call) {
  constexpr std::uint64_t kLargestDatagram = 65536;
  const std::optional<struct stat> status = status_of(call.task, call[0]);
  if (status && call.world.events.find(*status) != nullptr) {
    return -EINVAL;
  }
  if (status && call.world.files.is_setting(*status)) {
    if (call.number != SYS_write) {
      return call.unsupported("any call but write() to change a setting");
    }
    call.world.files.write_setting(call.task, *status, call.task.read(call[1], call[2]));
    return static_cast<std::int64_t>(call[2]);
  }
  // However slowly the outside reads, the machine's time is the same.
  if (!status || !can_block(*status) || is_from_outside(*status) || is_nonblocking(call)) {
    return kForHost;
  }
  const bool is_plain = call.number == SYS_write || call.number == SYS_writev;
  const std::vector<iovec> pieces = is_plain ? pieces_to_write(call) : std::vector<iovec>();
  std::uint64_t size = 0;
  for (const iovec& piece : pieces) {
    size += piece.iov_len;
  }
  if (size > (S_ISSOCK(status->st_mode) ? kLargestDatagram : PIPE_BUF)) {
    return write_in_pieces(call, pieces);
  }
  return is_ready(call, POLLOUT) ? Result(kForHost) : call.block(true);
}

// Returns how many are ready. An event is asked again only after some reader has been woken.
std::int64_t poll_once(const Call& call, std::vector<pollfd>& entries) {
  World& world = call.world;
  Wait& wait = call.wait();
  std::vector<pollfd> of_host = entries;
  std::vector<std::pair<pollfd*, std::int64_t>> events;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::optional<struct stat> status =
        entries[i].fd >= 0 ? status_of(call.task, entries[i].fd) : std::nullopt;
    if (const EventFiles::File* file = status ? world.events.find(*status) : nullptr) {
      events.emplace_back(&entries[i], file->event);
      of_host[i].fd = -1;
    }
    wait.is_for_outside |= status && is_from_outside(*status) && (entries[i].events & POLLIN) != 0;
  }
  std::string bytes(reinterpret_cast<const char*>(of_host.data()), of_host.size() * sizeof(pollfd));
  call.task.raw_with(bytes, SYS_poll, Inside{}, of_host.size(), 0);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i].revents =
        value_in<pollfd>(std::string_view(bytes).substr(i * sizeof(pollfd))).revents;
  }
  if (!events.empty() && wait.wakeups != world.machine.wakeups()) {
    world.machine.catch_up();
    wait.wakeups = world.machine.wakeups();
    for (const auto& [entry, event] : events) {
      const std::int64_t state = world.machine.call(call.task, capi::Request::poll, {event}).code;
      entry->revents = static_cast<short>(state & (entry->events | POLLHUP | POLLERR));
    }
    if (std::ranges::none_of(entries, &pollfd::revents) && !call.has_waited({})) {
      world.machine.put_to_sleep(call.task);
    }
  }
  return std::ranges::count_if(entries, &pollfd::revents);
}

// A signal that only the call's own mask lets through is delivered by the host's sigsuspend().
Result block_under(const Call& call, Address mask) {
  if (mask == 0) {
    return call.block(false);
  }
  if (!call.has_signal_under(call.task.load<std::uint64_t>(mask))) {
    return Result::Kind::blocked;
  }
  const Result plain = call.block(false);
  return plain.kind == Result::Kind::done ? plain : kForHost;
}

std::optional<timespec> milliseconds(int timeout) {
  return timeout < 0 ? std::nullopt
                     : std::optional(timespec{timeout / 1000, timeout % 1000 * 1'000'000L});
}

std::optional<timespec> timeout_at(const Call& call, Address address) {
  return address != 0 && call.is_first_try() ? std::optional(call.task.load<timespec>(address))
                                             : std::nullopt;
}

Result on_poll(const Call& call) {
  if (call[1] > TOOL_MOST_BYTES / sizeof(pollfd)) {
    return -EINVAL;
  }
  const bool has_mask = call.number == SYS_ppoll;
  const bool is_late =
      call.has_waited(has_mask ? timeout_at(call, call[2]) : milliseconds(call.as_int(2)));
  std::vector<pollfd> entries(call[1]);
  const std::size_t size = entries.size() * sizeof(pollfd);
  call.task.read(call[0], size).copy(reinterpret_cast<char*>(entries.data()), size);
  const std::int64_t ready = poll_once(call, entries);
  const Result result = ready > 0 || is_late ? ready : block_under(call, has_mask ? call[3] : 0);
  if (result.kind == Result::Kind::done) {
    call.task.write(call[0], {reinterpret_cast<const char*>(entries.data()), size});
  }
  return result;
}

Result on_select(const Call& call) {
  constexpr std::array<short, 3> kAsked = {POLLIN, POLLOUT, POLLPRI};
  constexpr std::array<short, 3> kCounted = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR,
                                             POLLPRI};
  const bool has_mask = call.number == SYS_pselect6;
  std::optional<timespec> timeout = timeout_at(call, call[4]);
  if (timeout && !has_mask) {
    timeout = {timeout->tv_sec + timeout->tv_nsec / 1'000'000, timeout->tv_nsec % 1'000'000 * 1000};
  }
  const bool is_late = call.has_waited(timeout);
  const int count = std::clamp(call.as_int(0), 0, FD_SETSIZE);
  const std::size_t size = (count + 63) / 64 * sizeof(long);
  std::vector<pollfd> entries;
  for (unsigned set = 0; set < kAsked.size(); ++set) {
    const auto asked =
        value_in<fd_set>(call[1 + set] != 0 ? call.task.read(call[1 + set], size) : "");
    for (int fd = 0; fd < count; ++fd) {
      if (FD_ISSET(fd, &asked)) {
        entries.push_back({fd, kAsked[set]});
      }
    }
  }
  poll_once(call, entries);
  std::array<fd_set, 3> sets{};
  std::int64_t ready = 0;
  for (const pollfd& entry : entries) {
    const std::size_t set = std::ranges::find(kAsked, entry.events) - kAsked.begin();
    if ((entry.revents & POLLNVAL) != 0) {
      return -EBADF;
    }
    if ((entry.revents & kCounted[set]) != 0) {
      FD_SET(entry.fd, &sets[set]);
      ++ready;
    }
  }
  if (ready == 0 && !is_late) {
    return block_under(call, has_mask && call[5] != 0 ? call.task.load<Address>(call[5]) : 0);
  }
  for (unsigned set = 0; set < sets.size(); ++set) {
    call.task.write(call[1 + set], bytes_of(sets[set]).substr(0, call[1 + set] != 0 ? size : 0));
  }
  if (call[4] != 0) {
    timespec rest = length_of(call, excess(call.wait().deadline, call.world.machine.now()));
    rest.tv_nsec /= has_mask ? 1 : 1000;
    call.task.store(call[4], rest);
  }
  return ready;
}

Result on_epoll_wait(const Call& call) {
  const bool is_late = call.has_waited(milliseconds(call.as_int(3)));
  const std::int64_t ready = call.task.raw(SYS_epoll_wait, call[0], call[1], call[2], 0);
  return ready != 0 || is_late ? ready
                               : block_under(call, call.number == SYS_epoll_pwait ? call[4] : 0);
}

Result on_epoll_ctl(const Call& call) {
  return call.world.events.find(call.task, call[2]) != nullptr
             ? Result(call.unsupported("epoll on an event"))
             : kForHost;
}

Result on_flock(const Call& call) {
  const std::int64_t result = call.with(1, call.as_int(1) | LOCK_NB);
  return result == -EWOULDBLOCK && (call[1] & LOCK_NB) == 0 ? call.block(true) : result;
}

Result on_fcntl(const Call& call) {
  if (EventFiles::File* file = call.world.events.find(call.task, call[0])) {
    return control_event(call, *file);
  }
  const int command = call.as_int(1);
  if (command == F_SETLKW || command == F_OFD_SETLKW) {
    const std::int64_t result = call.with(1, command == F_SETLKW ? F_SETLK : F_OFD_SETLK);
    return result == -EAGAIN || result == -EACCES ? call.block(true) : result;
  }
  if (command == F_SETOWN && call.as_int(2) > 0) {
    return call.with(2, call.world.host_of(call.as_int(2)));
  }
  if (command == F_SETOWN_EX) {
    auto owner = call.task.load<f_owner_ex>(call[2]);
    owner.pid = owner.pid != 0 ? call.world.host_of(owner.pid) : 0;
    std::string bytes = bytes_of(owner);
    return call.with(2, Inside{}, bytes);
  }
  return kForHost;
}

constexpr Handler kStreamHandlers[] = {
    {SYS_read, on_read},
    {SYS_readv, on_read},
    {SYS_pread64, on_read},
    {SYS_recvfrom, on_read},
    {SYS_recvmsg, on_read},
    {SYS_accept, on_read},
    {SYS_accept4, on_read},
    {SYS_write, on_write},
    {SYS_writev, on_write},
    {SYS_sendto, on_write},
    {SYS_sendmsg, on_write},
    {SYS_poll, on_poll},
    {SYS_ppoll, on_poll},
    {SYS_select, on_select},
    {SYS_pselect6, on_select},
    {SYS_epoll_wait, on_epoll_wait},
    {SYS_epoll_pwait, on_epoll_wait},
    {SYS_epoll_ctl, on_epoll_ctl},
    {SYS_flock, on_flock},
    {SYS_fcntl, on_fcntl},
};

}  // namespace

std::span<const Handler> stream_handlers() {
  return kStreamHandlers;
}

}  // namespace pmusim::exec
