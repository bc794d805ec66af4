#include "harness/search/hunt/baseline.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <stdexcept>

namespace pmusim::hunt {
namespace {

// The gist and the scenario's text follow it, and one byte answers it. With a gist it asks whether
// the run stops so, and without one whether it fails.
struct Question {
  std::uint64_t gist_size = 0;
  std::uint64_t size = 0;
  Feature wording = 0;
  std::uint64_t reach = 0;
};

bool read_until(const Descriptor& socket, std::string& text, std::size_t size) {
  while (text.size() < size && socket.read_some(text) > 0) {
  }
  return text.size() >= size;
}

std::string_view answer_to(const Question& question, const std::string& text, const Stand& stand) {
  const std::string gist = text.substr(0, question.gist_size);
  try {
    const Node document = parse_document(text.substr(gist.size()), "unpatched");
    const bool is_so = gist.empty() ? fails_likewise(document, question.wording,
                                                     static_cast<Reach>(question.reach), stand)
                                    : stops_likewise(document, gist, stand);
    return is_so ? "y" : "n";
  } catch (const InputError&) {
    return gist.empty() ? "y" : "n";
  } catch (const OutOfTime&) {
    return "t";
  }
}

void answer_questions(const Descriptor& socket, const Stand& stand) {
  for (std::string text; read_until(socket, text, sizeof(Question)); text.clear()) {
    Question question;
    std::memcpy(&question, text.data(), sizeof(question));
    read_until(socket, text, sizeof(question) + question.gist_size + question.size);
    socket.write_all(answer_to(question, text.substr(sizeof(question)), stand));
  }
}

}  // namespace

Baseline::Baseline(const DriverFiles& files, unsigned most_cpus,
                   const std::function<void()>& unload_driver, const PhaseClock& clock) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw InputError("cannot start the unpatched kernel: " + last_system_error());
  }
  socket_.reset(ends[0]);
  const Descriptor far_end(ends[1]);
  process_ = fork();
  if (process_ < 0) {
    throw InputError("cannot start the unpatched kernel: " + last_system_error());
  }
  if (process_ != 0) {
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  socket_.reset();
  try {
    unload_driver();
    Driver driver(files);
    model::Platform platform(most_cpus);
    answer_questions(far_end, {driver, platform, clock});
    _exit(0);
  } catch (...) {
    // It must not unwind into its parent's code.
    _exit(1);
  }
}

Baseline::~Baseline() {
  socket_.reset();
  waitpid(process_, nullptr, 0);
}

bool Baseline::fails(const std::string& yaml, Feature wording, Reach reach) const {
  return ask(yaml, "", wording, reach);
}

bool Baseline::stops(const std::string& yaml, const std::string& gist) const {
  return ask(yaml, gist, 0, Reach::nearby);
}

bool Baseline::ask(const std::string& yaml, const std::string& gist, Feature wording,
                   Reach reach) const {
  const Question question{gist.size(), yaml.size(), wording, static_cast<std::uint64_t>(reach)};
  std::string answer;
  if (!socket_.write_all(std::string(reinterpret_cast<const char*>(&question), sizeof(question)) +
                         gist + yaml) ||
      !read_until(socket_, answer, 1)) {
    throw std::runtime_error("the simulator of the unpatched kernel died");
  }
  if (answer == "t") {
    throw OutOfTime{};
  }
  return answer == "y";
}

}  // namespace pmusim::hunt
