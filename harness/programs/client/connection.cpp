#include "harness/programs/client/connection.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace pmusim::capi {
namespace {

std::string find_server() {
  Dl_info library{};
  dladdr(&kProtocolVersion, &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path() / PMUSIM_SERVER;
}

// Found while the library loads, as its own path may be relative to a folder that is left later.
const std::string kServerPath = find_server();

// The server gets the socket as its standard input, and none of the caller's signal settings.
int spawn_server(pid_t& pid, int socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const std::array<char*, 2> arguments = {const_cast<char*>(kServerPath.c_str()), nullptr};
  const int error =
      posix_spawn(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

Connection::Connection() : owner_(getpid()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Failure::of_system("cannot make a socket");
  }
  socket_ = ends[0];
  const int error = spawn_server(server_, ends[1]);
  close(ends[1]);
  if (error != 0) {
    close(socket_);
    throw Failure(ENOEXEC, "cannot run " + kServerPath + ": " + std::strerror(error));
  }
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
  if (!reply) {
    throw Failure(EIO, "the machine's process has ended");
  }
  if (reply->code < 0) {
    throw Failure(static_cast<int>(-reply->code), reply->bytes);
  }
  return std::move(*reply);
}

}  // namespace pmusim::capi
