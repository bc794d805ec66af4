#include "harness/programs/exec/link.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

namespace pmusim::exec {

// The folder's own path may be too long for a socket.
Listener::Listener(const std::filesystem::path& folder)
    : folder_(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)),
      socket_(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)),
      path_(fmt::format("/proc/{}/fd/{}/socket", getpid(), folder_.number())) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path_.copy(address.sun_path, sizeof address.sun_path - 1);
  if (bind(number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      listen(number(), SOMAXCONN) != 0) {
    throw std::runtime_error("cannot make a socket for the program: " + last_system_error());
  }
}

Link::Link(const Listener& listener, pid_t host)
    : host_(host), process_(static_cast<int>(syscall(SYS_pidfd_open, host, 0))) {
  if (!process_.is_open()) {
    throw std::runtime_error("cannot follow a process, which takes Linux 5.3: " +
                             last_system_error());
  }
  reconnect(listener);
}

void Link::reconnect(const Listener& listener) {
  while (true) {
    std::array<pollfd, 2> either = {{{listener.number(), POLLIN}, {process_.number(), POLLIN}}};
    TEMP_FAILURE_RETRY(poll(either.data(), either.size(), -1));
    if (either[0].revents == 0) {
      throw ProcessGone{host_};
    }
    socket_.reset(accept4(listener.number(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(socket_.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
      throw std::runtime_error("cannot connect to a process: " + last_system_error());
    }
    if (peer.pid == host_) {
      return;
    }
  }
}

void Link::send(const tool_message& head, std::string_view bytes) const {
  std::array<iovec, 2> parts = {{{const_cast<tool_message*>(&head), sizeof head},
                                 {const_cast<char*>(bytes.data()), bytes.size()}}};
  const msghdr packet{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  if (TEMP_FAILURE_RETRY(sendmsg(socket_.number(), &packet, MSG_NOSIGNAL)) < 0) {
    throw ProcessGone{host_};
  }
}

ToolReply Link::receive() const {
  static std::array<char, TOOL_MOST_BYTES> bytes;
  tool_message head{};
  std::array<iovec, 2> parts = {{{&head, sizeof head}, {bytes.data(), bytes.size()}}};
  const ssize_t size = TEMP_FAILURE_RETRY(readv(socket_.number(), parts.data(), parts.size()));
  if (size < static_cast<ssize_t>(sizeof head)) {
    throw ProcessGone{host_};
  }
  return {head, std::string(bytes.data(), size - sizeof head)};
}

void Link::wait_until_dead() const {
  pollfd dead{process_.number(), POLLIN};
  TEMP_FAILURE_RETRY(poll(&dead, 1, -1));
  // The host sends SIGCHLD just after that, under a lock that any wait takes too.
  siginfo_t unused{};
  waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT);
}

}  // namespace pmusim::exec
