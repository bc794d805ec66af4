#pragma once

#include <string>
#include <vector>

#include "harness/programs/server/instruction_stream.h"
#include "harness/programs/server/program_events.h"

namespace pmusim::capi {

// What only a real program needs: its work, its signals, and the machine's identity and settings.
class ProgramCalls : public record::Sink {
 public:
  ProgramCalls(Session& session, ProgramEvents& events);

  Message run(const Message& request);
  Message sleep(const Message& request);
  Message cpuid(const Message& request);
  Message settings(const Message& request);
  Message set(const Message& request);

  void take(const record::Stamp& stamp, const record::Record& record) override;

 private:
  Message reply_with(Outlook outlook);

  Session& session_;
  ProgramEvents& events_;
  InstructionStream stream_{session_.machine().view()};
  model::Registers registers_;
  std::vector<model::Branch> taken_;
  std::int64_t wakeups_ = 0;
  std::string signals_;  // of SentSignal
};

}  // namespace pmusim::capi
