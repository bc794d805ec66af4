#include "harness/run/worker_pool.h"

#include <poll.h>

#include <vector>

#include "harness/run/interruption.h"

namespace pmusim {
namespace {

// What passes through a socket. A worker's last packet is a JobEnd, unless it dies.
struct JobEnd {
  std::optional<CaughtError> error;
};
using Packet = std::variant<std::string, JobEnd>;

// A packet follows its size.
bool write_packet(const Descriptor& socket, const Packet& packet) {
  return socket.write_all(encode_message(encode_message(packet)));
}

std::optional<Packet> take_packet(std::string& unread) {
  constexpr std::size_t kHeaderBytes = sizeof(std::size_t);
  if (unread.size() < kHeaderBytes) {
    return std::nullopt;
  }
  const auto size = decode_message<std::size_t>(unread);
  if (unread.size() - kHeaderBytes < size) {
    return std::nullopt;
  }
  auto packet = decode_message<Packet>(std::string_view(unread).substr(kHeaderBytes, size));
  unread.erase(0, kHeaderBytes + size);
  return packet;
}

}  // namespace

void WorkerProcesses::Parent::send(const std::string& frame) const {
  if (!write_packet(socket_, frame)) {
    _exit(1);
  }
}

std::optional<std::string> WorkerProcesses::Parent::receive() {
  do {
    if (std::optional<Packet> packet = take_packet(unread_)) {
      return std::get<std::string>(std::move(*packet));
    }
  } while (socket_.read_some(unread_) > 0);
  return std::nullopt;
}

std::size_t WorkerProcesses::start(const std::function<void(Parent&)>& job) {
  workers_.try_emplace(started_, [&](const Descriptor& socket) {
    Interruption::leave_to_parent();
    Parent parent(socket);
    return write_packet(socket, JobEnd{error_from([&] { job(parent); })});
  });
  return started_++;
}

// If the worker is gone, listen() says why.
void WorkerProcesses::send(std::size_t worker, const std::string& frame) const {
  if (workers_.contains(worker)) {
    write_packet(workers_.at(worker).process.socket(), frame);
  }
}

bool WorkerProcesses::listen(std::chrono::milliseconds time, const Deliver& deliver) {
  std::vector<pollfd> sockets;
  std::vector<std::size_t> numbers;
  for (const auto& [number, worker] : workers_) {
    sockets.push_back({worker.process.socket().number(), POLLIN});
    numbers.push_back(number);
  }
  if (sockets.empty()) {
    return false;
  }
  poll(sockets.data(), sockets.size(), static_cast<int>(time.count()));
  for (std::size_t index = 0; index < sockets.size(); ++index) {
    if (sockets[index].revents != 0) {
      receive(numbers[index], deliver);
    }
  }
  return true;
}

void WorkerProcesses::receive(std::size_t number, const Deliver& deliver) {
  Worker& worker = workers_.at(number);
  worker.process.receive(worker.unread);
  while (std::optional<Packet> packet = take_packet(worker.unread)) {
    const JobEnd* end = std::get_if<JobEnd>(&*packet);
    worker.has_finished = end != nullptr;
    if (end == nullptr) {
      deliver(number, std::get<std::string>(std::move(*packet)));
    } else if (end->error) {
      deliver(number, *end->error);
    }
  }
  if (!worker.process.is_running()) {
    const auto ended = workers_.extract(number);
    if (!worker.has_finished) {
      deliver(number, CaughtError{CaughtError::Kind::worker_died,
                                  worker.process.failure().value_or("no answer")});
    }
  }
}

}  // namespace pmusim
