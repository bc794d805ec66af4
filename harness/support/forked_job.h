#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "harness/support/descriptor.h"

namespace pmusim {

// A copy of this process that does one job, writes its results to a socket, and exits. It dies with
// this process or this object.
class ForkedJob {
 public:
  // The job returns whether it succeeded. Throws InputError if it cannot be started.
  explicit ForkedJob(const std::function<bool(const Descriptor& socket)>& job);
  ~ForkedJob();
  ForkedJob(const ForkedJob&) = delete;
  ForkedJob& operator=(const ForkedJob&) = delete;

  bool is_running() const { return socket_.is_open(); }
  const Descriptor& socket() const { return socket_; }
  // Waits until there is more to append to `received`, or until the job has ended.
  void receive(std::string& received);
  // How it ended if it did not succeed, such as "Killed".
  const std::optional<std::string>& failure() const { return failure_; }

 private:
  pid_t process_ = 0;
  Descriptor socket_;
  std::optional<std::string> failure_;
};

}  // namespace pmusim
