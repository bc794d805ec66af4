#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "harness/programs/protocol/message.h"
#include "harness/programs/server/program_events.h"

namespace pmusim::capi {

// The program's system calls. The kernel gets their arguments as they are and judges them; the
// machine is told what they mean, for its oracle. Each takes a Request and throws Failure.
class PerfCalls {
 public:
  PerfCalls(Session& session, ProgramEvents& events) : session_(session), events_(events) {}

  Message open(const Message& request);
  Message read(const Message& request);
  Message ioctl(const Message& request);
  Message mmap(const Message& request);
  Message munmap(const Message& request);
  Message poll(const Message& request);
  Message fasync(const Message& request);
  Message close(const Message& request);
  Message prctl(const Message& request);
  Message rdpmc(const Message& request);
  Message sysfs(const Message& request);

 private:
  void learn_pmus(const StepContext& context);
  Event event_for(const StepContext& context, const Message& request) const;
  step::Ioctl ioctl_for(const Message& request) const;

  Session& session_;
  ProgramEvents& events_;
  std::map<std::uint64_t, std::string> pmus_;  // by type
};

}  // namespace pmusim::capi
