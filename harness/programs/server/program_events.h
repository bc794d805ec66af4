#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "harness/programs/server/session.h"
#include "harness/scenario/references.h"

namespace pmusim::capi {

// Adds a program's events to the machine as they come, and finds them by name.
class ProgramEvents final : public Programs {
 public:
  ProgramEvents(Session& session, int socket);

  // It is then ready to be opened or counted. Throws Failure and InputError.
  EventIndex add(const StepContext& context, Event event);
  void remove(const StepContext& context, EventIndex index);

  EventIndex add_copy(Machine& machine, EventIndex event, TaskIndex task,
                      std::optional<EventIndex> leader) override;
  void remove_copy(Machine& machine, EventIndex copy) override;
  bool have_memory() const override { return session_.is_for_exec; }
  std::string read_memory(TaskIndex task, Address address, std::size_t size) override;
  void forget_memory() { page_.reset(); }  // the program has run since

  // Under `pmusim exec`, `fd` is a serial number, as each process has descriptors of its own.
  std::string name_of(std::int64_t fd) const { return prefix_ + std::to_string(fd); }
  std::int64_t descriptor_of(EventIndex event) const;
  std::optional<EventIndex> find(const std::string& name) const;
  EventIndex of_descriptor(std::int64_t fd) const;  // throws Failure
  References references() const;                    // for reading steps

 private:
  struct Page {
    TaskIndex task;
    Address start;
    std::string bytes;
  };

  EventIndex next_index();
  EventIndex place(Machine& machine, Event event);
  void derive_facts(const Machine& machine, EventIndex index);

  Session& session_;
  int socket_;
  std::string prefix_ = session_.is_for_exec ? "event" : "fd";
  std::optional<Page> page_;  // the last that was read
  std::map<std::string, EventIndex> by_name_;
  std::set<EventIndex> removed_;
};

}  // namespace pmusim::capi
