#pragma once

#include "harness/programs/protocol/message.h"
#include "harness/programs/server/session.h"

namespace pmusim::capi {

// The calls that make, change and end a program's tasks. Each takes a Request and throws Failure.
class TaskCalls {
 public:
  explicit TaskCalls(Session& session) : session_(session) {}

  Message become(const Message& request);
  Message leave(const Message& request);
  Message fork(const Message& request);
  Message exec(const Message& request);
  Message exit(const Message& request);
  Message rename(const Message& request);
  Message map(const Message& request);

 private:
  TaskIndex living_task(std::int64_t pid);

  Session& session_;
};

}  // namespace pmusim::capi
