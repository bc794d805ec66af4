#pragma once

#include <sys/types.h>

#include <functional>
#include <mutex>
#include <string_view>

#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

// A server process, which lasts as long as this does. All here throws Failure.
class Connection {
 public:
  // `start_server` is given the server's end of the socket, and returns its pid.
  explicit Connection(const std::function<pid_t(int socket)>& start_server);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Message ask(Request request, const Words& words = {}, std::string_view bytes = {},
              int descriptor = -1);
  bool is_inherited() const;  // by a forked child

  std::function<std::string(const Words& question)> read_memory;

 private:
  int socket_ = -1;
  pid_t server_ = -1;
  pid_t owner_;
  std::mutex turn_;
};

}  // namespace pmusim::capi
