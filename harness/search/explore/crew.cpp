#include "harness/search/explore/crew.h"

#include <csignal>
#include <vector>

namespace pmusim {

Crew::Crew(unsigned size, const std::function<void(unsigned member, const Send& send)>& job) {
  for (unsigned index = 0; index < size; ++index) {
    members_.emplace_back([&](const Descriptor& pipe) {
      Interruption::leave_to_parent();
      job(index, [&](const std::string& line) {
        if (!pipe.write_all(line + '\n')) {
          _exit(1);
        }
      });
      return true;
    });
  }
}

bool Crew::listen(std::chrono::milliseconds time,
                  const std::function<void(std::string_view)>& deliver) {
  std::vector<pollfd> pipes;
  bool is_any_alive = false;
  for (const Member& member : members_) {
    pipes.push_back(member.job.readiness());
    is_any_alive = is_any_alive || member.job.is_running();
  }
  if (!is_any_alive) {
    return false;
  }
  poll(pipes.data(), pipes.size(), static_cast<int>(time.count()));
  for (std::size_t index = 0; index < pipes.size(); ++index) {
    Member& member = members_[index];
    if (pipes[index].revents != 0) {
      member.job.receive(member.unread);
      casualty_ = member.job.failure() ? member.job.failure() : casualty_;
    }
    std::size_t start = 0;
    for (std::size_t end = 0; (end = member.unread.find('\n', start)) != std::string::npos;
         start = end + 1) {
      deliver(std::string_view(member.unread).substr(start, end - start));
    }
    member.unread.erase(0, start);
  }
  return true;
}

}  // namespace pmusim
