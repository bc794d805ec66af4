#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "harness/programs/exec/tool/protocol.h"
#include "harness/support/descriptor.h"

namespace pmusim::exec {

// The process at the other end of a link has died, as by SIGKILL.
struct ProcessGone {
  pid_t host;
};

struct ToolReply : tool_message {
  std::string bytes;
};

// The socket that each new process connects to.
class Listener {
 public:
  explicit Listener(const std::filesystem::path& folder);

  const std::string& path() const { return path_; }
  int number() const { return socket_.number(); }

 private:
  Descriptor folder_;
  Descriptor socket_;
  std::string path_;
};

// The connection with the tool in one process. All here throws ProcessGone.
class Link {
 public:
  // Waits for that process, which has just been made or has called exec(), to connect.
  Link(const Listener& listener, pid_t host);

  void reconnect(const Listener& listener);
  void send(const tool_message& head, std::string_view bytes = {}) const;
  ToolReply receive() const;
  // Until its parent can wait for it and its files are closed.
  void wait_until_dead() const;

  pid_t host() const { return host_; }

 private:
  pid_t host_;
  Descriptor process_;
  Descriptor socket_;
};

}  // namespace pmusim::exec
