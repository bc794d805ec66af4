#pragma once

#include <functional>
#include <vector>

#include "harness/programs/exec/task.h"
#include "harness/programs/protocol/connection.h"
#include "harness/programs/server/description.h"

namespace pmusim::exec {

// The machine has crashed, hung, or come to something that it lacks.
struct MachineStopped {
  std::string why;
};

// The simulated machine, which is a confined process of its own. It hears of a task's work only
// when something depends on that. All here throws Failure and MachineStopped.
class RemoteMachine {
 public:
  explicit RemoteMachine(const capi::Description& description);

  // A request that the task makes, once it is on its CPU.
  capi::Message call(const Task& task, capi::Request request, const capi::Words& words = {},
                     std::string_view bytes = {}, int descriptor = -1);
  capi::Message ask(capi::Request request, const capi::Words& words = {},
                    std::string_view bytes = {}, int descriptor = -1);

  // How far the task may go from here.
  capi::Outlook outlook_for(const Task& task);
  void add_work(Task& task, std::uint64_t instructions, std::uint64_t branches,
                std::string_view taken);
  void put_to_sleep(const Task& task);
  void end_task(const Task& task);
  void idle_until(model::Cycle deadline);
  // Brings the wake-ups and the signals up to date.
  void catch_up();

  model::Cycle now();
  std::int64_t wakeups() const { return outlook_.wakeups; }
  std::vector<capi::SentSignal> take_signals() { return std::exchange(signals_, {}); }
  std::uint64_t nanoseconds(model::Cycle cycles) const;
  model::Cycle cycles(unsigned __int128 nanoseconds) const;

  capi::Connection& connection() { return server_; }

 private:
  capi::Message send(capi::Request request, const capi::Words& words = {},
                     std::string_view bytes = {}, int descriptor = -1);
  void become(const Task& task);
  void tell_of_work();
  void take_outlook(const capi::Message& reply);

  capi::Connection server_;
  std::uint64_t frequency_hz_ = model::Choices{}.frequency_hz;
  const Task* running_ = nullptr;
  unsigned cpu_ = 0;
  // What the running task has done since the outlook.
  std::int64_t instructions_ = 0;
  std::int64_t branches_ = 0;
  std::string taken_;  // of TakenBranch
  capi::Outlook outlook_{};
  bool is_outlook_stale_ = true;
  std::vector<capi::SentSignal> signals_;
};

}  // namespace pmusim::exec
