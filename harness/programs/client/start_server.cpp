#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "harness/programs/client/handle.h"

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

pid_t start_server(int socket) {
  pid_t pid = -1;
  if (const int error = spawn_server(pid, socket); error != 0) {
    throw Failure(ENOEXEC, "cannot run " + kServerPath + ": " + std::strerror(error));
  }
  return pid;
}

}  // namespace pmusim::capi
