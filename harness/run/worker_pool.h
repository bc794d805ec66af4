#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "harness/run/caught_error.h"
#include "harness/run/message.h"
#include "harness/support/forked_job.h"

// Workers are copies of this process. A driver runs in one, because SystemC elaborates only once,
// an image has a fixed address, and a process that has run a driver is confined (confinement.h).
//
// They send typed messages (message.h). What a worker throws arrives as a CaughtError, and so does
// its death. WorkerPool is the general form; TaskQueue, in_worker() and ServingWorker are built on
// it. A worker dies with the object that started it, and with this process.
namespace pmusim {

// The part of WorkerPool that knows no types. A frame is its size and its bytes.
class WorkerProcesses {
 public:
  // A worker's end of its socket.
  class Parent {
   public:
    explicit Parent(const Descriptor& socket) : socket_(socket) {}

    void send(const std::string& frame) const;  // ends the worker if nobody listens
    std::optional<std::string> receive();       // waits; nothing once the parent has hung up

   private:
    const Descriptor& socket_;
    std::string unread_;
  };

  using Deliver = std::function<void(std::size_t worker, OrError<std::string>)>;

  std::size_t start(const std::function<void(Parent&)>& job);
  void send(std::size_t worker, const std::string& frame) const;
  bool listen(std::chrono::milliseconds time, const Deliver& deliver);
  std::size_t running() const { return workers_.size(); }

 private:
  struct Worker {
    explicit Worker(const std::function<bool(const Descriptor&)>& work) : process(work) {}

    ForkedJob process;
    std::string unread;
    bool has_finished = false;
  };

  void receive(std::size_t number, const Deliver& deliver);

  std::map<std::size_t, Worker> workers_;
  std::size_t started_ = 0;
};

inline constexpr std::chrono::milliseconds kNoTimeout{-1};

// Workers that each send any number of messages.
template <typename Message>
class WorkerPool {
 public:
  using Send = std::function<void(const Message&)>;

  // Returns the worker's number, from 0. Throws InputError if it cannot be started.
  std::size_t start(const std::function<void(const Send&)>& job) {
    return processes_.start([&](WorkerProcesses::Parent& parent) {
      job([&](const Message& sent) { parent.send(encode_message(sent)); });
    });
  }

  // Delivers what arrives within that time, or less. An error is the last that a worker gives.
  // False if all had ended before.
  bool listen(std::chrono::milliseconds time,
              const std::function<void(std::size_t worker, OrError<Message>)>& deliver) {
    return processes_.listen(time, [&](std::size_t worker, OrError<std::string> frame) {
      if (const CaughtError* error = std::get_if<CaughtError>(&frame)) {
        deliver(worker, *error);
      } else {
        deliver(worker, decode_message<Message>(std::get<std::string>(frame)));
      }
    });
  }

  std::size_t running() const { return processes_.running(); }

 private:
  WorkerProcesses processes_;
};

// Runs each task in a new worker, `jobs` at a time. Results are delivered in the order of the
// tasks.
template <typename Value>
class TaskQueue {
 public:
  using Deliver = std::function<void(OrError<Value>)>;

  explicit TaskQueue(unsigned jobs) : jobs_(jobs) {}

  // `label` names the task if its worker dies.
  void add(const std::string& label, const std::function<Value()>& task, Deliver deliver) {
    wait_until_running(jobs_ - 1);
    task_of_[pool_.start([&](const auto& send) { send(task()); })] = added_;
    tasks_[added_++] = {label, std::move(deliver)};
  }

  // A result that needs no worker, but must keep its place.
  void add_result(OrError<Value> result, Deliver deliver) {
    tasks_[added_++] = {"", std::move(deliver), std::move(result)};
    wait_until_running(jobs_);
  }

  void finish() { wait_until_running(0); }

 private:
  struct Task {
    std::string label;
    Deliver deliver;
    std::optional<OrError<Value>> result;
  };

  void wait_until_running(std::size_t most) {
    const auto keep = [this](std::size_t worker, OrError<Value> result) {
      if (const auto number = task_of_.extract(worker)) {
        Task& task = tasks_.at(number.mapped());
        CaughtError* error = std::get_if<CaughtError>(&result);
        if (error != nullptr && error->kind == CaughtError::Kind::worker_died) {
          error->place.file = task.label;
        }
        task.result = std::move(result);
      }
    };
    do {
      while (!tasks_.empty() && tasks_.begin()->second.result) {
        Task task = std::move(tasks_.extract(tasks_.begin()).mapped());
        task.deliver(std::move(*task.result));
      }
    } while (pool_.running() > most && pool_.listen(kNoTimeout, keep));
  }

  unsigned jobs_;
  std::size_t added_ = 0;
  std::map<std::size_t, Task> tasks_;           // that are not delivered yet
  std::map<std::size_t, std::size_t> task_of_;  // by worker
  WorkerPool<Value> pool_;
};

// Runs one task in a worker. Throws what the task throws, or WorkerDied.
template <typename Task>
auto in_worker(const std::string& label, const Task& task) {
  using Value = decltype(task());
  std::optional<Value> value;
  TaskQueue<Value> queue(1);
  queue.add(label, task, [&](OrError<Value> result) { value = value_or_raise(std::move(result)); });
  queue.finish();
  return std::move(value).value();
}

// One worker that stays, and answers one question at a time. A confined process may still ask it.
template <typename Question, typename Answer>
class ServingWorker {
 public:
  using Serve = std::function<void(const std::function<Answer(const Question&)>& answer)>;

  // The job sets itself up, and then calls `serve`, which returns when this object goes.
  explicit ServingWorker(const std::function<void(const Serve& serve)>& job) {
    processes_.start([&](WorkerProcesses::Parent& parent) {
      job([&](const auto& answer) {
        while (const std::optional<std::string> question = parent.receive()) {
          parent.send(encode_message(answer(decode_message<Question>(*question))));
        }
      });
    });
  }

  // Throws what the worker throws, which ends it, or WorkerDied.
  Answer ask(const Question& question) {
    processes_.send(0, encode_message(question));
    std::optional<OrError<std::string>> reply;
    while (!reply && processes_.listen(kNoTimeout, [&](std::size_t, OrError<std::string> frame) {
      reply = std::move(frame);
    })) {
    }
    return decode_message<Answer>(
        value_or_raise(reply.value_or(CaughtError{CaughtError::Kind::worker_died, "no answer"})));
  }

 private:
  WorkerProcesses processes_;
};

}  // namespace pmusim
