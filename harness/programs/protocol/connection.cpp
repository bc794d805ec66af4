#include "harness/programs/protocol/connection.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace pmusim::capi {
Connection::Connection(const std::function<pid_t(int socket)>& start_server) : owner_(getpid()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Failure::of_system("cannot make a socket");
  }
  socket_ = ends[0];
  try {
    server_ = start_server(ends[1]);
  } catch (...) {
    close(ends[0]);
    close(ends[1]);
    throw;
  }
  close(ends[1]);
}

Connection::~Connection() {
  if (!is_inherited()) {
    // Closing would not be enough while a forked child has a copy.
    shutdown(socket_, SHUT_RDWR);
    TEMP_FAILURE_RETRY(waitpid(server_, nullptr, 0));
  }
  close(socket_);
}

bool Connection::is_inherited() const {
  return getpid() != owner_;
}

Message Connection::ask(Request request, const Words& words, std::string_view bytes,
                        int descriptor) {
  if (is_inherited()) {
    throw Failure::not_modelled("calls from a forked child");
  }
  if (bytes.size() > kMostMessageBytes) {
    throw Failure(EINVAL, "a text has at most " + std::to_string(kMostMessageBytes) + " bytes");
  }
  const std::lock_guard lock(turn_);
  const Message message{static_cast<std::int64_t>(request), words, std::string(bytes), descriptor};
  std::optional<Message> reply =
      send_message(socket_, message) ? receive_message(socket_) : std::nullopt;
  while (reply && reply->code == kQuestion) {
    const Message answer{.bytes = read_memory ? read_memory(reply->words) : ""};
    reply = send_message(socket_, answer) ? receive_message(socket_) : std::nullopt;
  }
  if (!reply) {
    throw Failure(EIO, "the machine's process has ended");
  }
  if (reply->code < 0) {
    throw Failure(static_cast<int>(-reply->code), reply->bytes);
  }
  return std::move(*reply);
}

}  // namespace pmusim::capi
