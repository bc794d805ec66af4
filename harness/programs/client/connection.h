#pragma once

#include <sys/types.h>

#include <mutex>
#include <string_view>

#include "harness/programs/protocol/message.h"

namespace pmusim::capi {

// A server process, which lasts as long as this does. All here throws Failure.
class Connection {
 public:
  Connection();
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Message ask(Request request, const Words& words = {}, std::string_view bytes = {},
              int descriptor = -1);
  bool is_inherited() const;  // by a forked child

 private:
  int socket_ = -1;
  pid_t server_ = -1;
  pid_t owner_;
  std::mutex turn_;
};

}  // namespace pmusim::capi
