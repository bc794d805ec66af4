#include "harness/cli/workers.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "harness/support/error.h"

namespace pmusim::cli {
namespace {

struct Envelope {
  Status status;
  bool is_skipped;
  bool is_expected_failure;
  std::size_t files;
};

std::vector<std::string*> texts_of(Answer& answer) {
  std::vector<std::string*> texts = {&answer.output, &answer.errors, &answer.trace, &answer.summary,
                                     &answer.report};
  for (OutputFile& file : answer.files) {
    texts.insert(texts.end(), {&file.path, &file.contents});
  }
  return texts;
}

template <typename Value>
bool send_value(const Descriptor& pipe, const Value& value) {
  return pipe.write_all({reinterpret_cast<const char*>(&value), sizeof(value)});
}

template <typename Value>
Value take_value(std::string_view& message) {
  Value value{};
  std::memcpy(&value, message.data(), sizeof(value));
  message.remove_prefix(sizeof(value));
  return value;
}

[[noreturn]] void work_and_exit(const std::function<Answer()>& task, const Descriptor& pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Answer answer = guarded(task);
  bool is_sent = send_value(pipe, Envelope{answer.status, answer.is_skipped,
                                           answer.is_expected_failure, answer.files.size()});
  for (const std::string* text : texts_of(answer)) {
    is_sent = is_sent && send_value(pipe, text->size()) && pipe.write_all(*text);
  }
  _exit(is_sent ? 0 : 1);
}

Answer opened(std::string_view message) {
  const auto envelope = take_value<Envelope>(message);
  Answer answer{.status = envelope.status,
                .is_skipped = envelope.is_skipped,
                .is_expected_failure = envelope.is_expected_failure,
                .files = std::vector<OutputFile>(envelope.files)};
  for (std::string* text : texts_of(answer)) {
    const auto size = take_value<std::size_t>(message);
    *text = message.substr(0, size);
    message.remove_prefix(size);
  }
  return answer;
}

}  // namespace

Workers::Workers(unsigned jobs, std::function<void(const Answer&)> deliver)
    : jobs_(jobs), deliver_(std::move(deliver)) {}

Workers::~Workers() {
  for (const Slot& slot : slots_) {
    if (!slot.answer && slot.process > 0) {
      kill(slot.process, SIGKILL);
      waitpid(slot.process, nullptr, 0);
    }
  }
}

void Workers::submit(const std::string& label, const std::function<Answer()>& task) {
  wait_until_running(jobs_ - 1);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    throw InputError("cannot start a worker: " + last_system_error());
  }
  const Descriptor writing(ends[1]);
  Slot& slot = slots_.emplace_back();
  slot.label = label;
  slot.pipe.reset(ends[0]);
  slot.process = fork();
  if (slot.process < 0) {
    throw InputError("cannot start a worker: " + last_system_error());
  }
  if (slot.process == 0) {
    work_and_exit(task, writing);
  }
}

void Workers::submit(Answer ready) {
  slots_.emplace_back().answer = std::move(ready);
  wait_until_running(jobs_);
}

void Workers::finish() {
  wait_until_running(0);
}

void Workers::collect(Slot& slot) {
  if (slot.pipe.read_some(slot.received) > 0) {
    return;
  }
  slot.pipe.reset();
  int status = 0;
  waitpid(slot.process, &status, 0);
  if (status == 0 && slot.received.size() >= sizeof(Envelope)) {
    slot.answer = opened(std::exchange(slot.received, {}));
    return;
  }
  // The driver's own crashes are caught and reported, so this says nothing about the driver.
  slot.answer = {
      .status = Status::inconclusive,
      .errors = fmt::format("pmusim: {}: the simulator died ({})\n", slot.label,
                            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "no answer")};
}

void Workers::wait_until_running(unsigned most) {
  while (true) {
    while (!slots_.empty() && slots_.front().answer) {
      const Answer answer = std::move(*slots_.front().answer);
      slots_.pop_front();
      deliver_(answer);
    }
    std::vector<pollfd> pipes;
    std::vector<Slot*> running;
    for (Slot& slot : slots_) {
      if (!slot.answer) {
        pipes.push_back({slot.pipe.number(), POLLIN});
        running.push_back(&slot);
      }
    }
    if (running.size() <= most) {
      return;
    }
    poll(pipes.data(), pipes.size(), -1);
    for (std::size_t index = 0; index < pipes.size(); ++index) {
      if (pipes[index].revents != 0) {
        collect(*running[index]);
      }
    }
  }
}

}  // namespace pmusim::cli
