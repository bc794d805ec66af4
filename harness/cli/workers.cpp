#include "harness/cli/workers.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

namespace pmusim::cli {
namespace {

struct Envelope {
  Status status;
  bool is_skipped;
  bool is_expected_failure;
  std::size_t files;
  bool is_fixed;
  Golden golden;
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
  message.remove_prefix(message.copy(reinterpret_cast<char*>(&value), sizeof(value)));
  return value;
}

bool send_answer(const Descriptor& pipe, Answer answer) {
  bool is_sent =
      send_value(pipe, Envelope{answer.status, answer.is_skipped, answer.is_expected_failure,
                                answer.files.size(), answer.is_fixed, answer.golden});
  for (const std::string* text : texts_of(answer)) {
    is_sent = is_sent && send_value(pipe, text->size()) && pipe.write_all(*text);
  }
  return is_sent;
}

Answer opened(std::string_view message) {
  const auto envelope = take_value<Envelope>(message);
  Answer answer{.status = envelope.status,
                .is_skipped = envelope.is_skipped,
                .is_expected_failure = envelope.is_expected_failure,
                .files = std::vector<OutputFile>(envelope.files),
                .is_fixed = envelope.is_fixed,
                .golden = envelope.golden};
  for (std::string* text : texts_of(answer)) {
    const auto size = take_value<std::size_t>(message);
    *text = message.substr(0, size);
    message.remove_prefix(text->size());
  }
  return answer;
}

}  // namespace

Workers::Workers(unsigned jobs, std::function<void(const Answer&)> deliver)
    : jobs_(jobs), deliver_(std::move(deliver)) {}

void Workers::submit(const std::string& label, const std::function<Answer()>& task) {
  wait_until_running(jobs_ - 1);
  Slot& slot = slots_.emplace_back();
  slot.label = label;
  slot.job.emplace([&](const Descriptor& pipe) { return send_answer(pipe, guarded(task)); });
}

void Workers::submit(Answer ready) {
  slots_.emplace_back().answer = std::move(ready);
  wait_until_running(jobs_);
}

void Workers::finish() {
  wait_until_running(0);
}

void Workers::collect(Slot& slot) {
  slot.job->receive(slot.received);
  if (slot.job->is_running()) {
    return;
  }
  if (!slot.job->failure() && slot.received.size() >= sizeof(Envelope)) {
    slot.answer = opened(std::exchange(slot.received, {}));
    return;
  }
  // The driver's own crashes are caught and reported, so this says nothing about the driver.
  slot.answer = {.status = Status::inconclusive,
                 .errors = fmt::format("pmusim: {}: the simulator died ({})\n", slot.label,
                                       slot.job->failure().value_or("no answer"))};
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
        pipes.push_back(slot.job->readiness());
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

Answer in_worker(const std::string& label, const std::function<Answer()>& task) {
  Answer result;
  Workers workers(1, [&](const Answer& answer) { result = answer; });
  workers.submit(label, task);
  workers.finish();
  return result;
}

}  // namespace pmusim::cli
