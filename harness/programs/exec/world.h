#pragma once

#include <list>
#include <map>
#include <random>
#include <set>

#include "harness/programs/exec/event_files.h"
#include "harness/programs/exec/system_files.h"

namespace pmusim::exec {

// All that the program's system calls can see and change.
class World {
 public:
  World(RemoteMachine& own, const Setup& machine_setup, const std::filesystem::path& folder,
        std::string release, std::uint64_t seed);

  // These give null if there is none.
  Task* task_with(std::int64_t tid);
  Process* process_with(std::int64_t pid);
  Task& first_task_of(const Process& process);
  // Of a task, or of a process that has yet to be waited for. Throws Failure.
  pid_t host_of(std::int64_t id) const;
  int id_of(pid_t host) const;  // the host's own, for one that is not the program's

  // The process is connecting. `maker` is null for the first.
  Task& add_process(pid_t host, int pid, const Task* maker);
  Task& add_thread(pid_t host, int tid, const Task& maker);
  // Tells the machine of the program that the task has just begun.
  void begin_program(Task& task, const std::string& path);
  void tell_of_mappings(const Task& task, Address start, Address end);
  void end_task(Task& task);
  // The host's process is dead, or about to die.
  void end_process(Process& process);

  void post(Task& task, int signal, int code, bool is_for_thread, siginfo_t details = {});
  void send_posted_signals(Task& task) const;
  void post_due_signals();  // of events and of alarms

  // Says so once, on standard error, and returns the errno as a call's result.
  std::int64_t refuse(const std::string& what, int error);

  RemoteMachine& machine;
  const Setup& setup;
  Listener listener;
  EventFiles events;
  SystemFiles files;
  std::list<Process> processes;
  std::list<Task> tasks;                          // in the order of their turns
  std::map<int, model::Cycle> cycles_of_zombies;  // with their children's
  std::mt19937_64 random;
  bool is_turn_over = false;

 private:
  std::map<int, pid_t> hosts_;
  std::set<std::string> refused_;
};

}  // namespace pmusim::exec
