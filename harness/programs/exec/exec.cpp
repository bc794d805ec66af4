#include "harness/programs/exec/exec.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/kernels/builder.h"
#include "harness/machine/placement.h"
#include "harness/programs/exec/launch.h"
#include "harness/programs/exec/supervisor.h"
#include "harness/report/prose.h"
#include "harness/scenario/scenario_reader.h"
#include "harness/support/files.h"
#include "harness/support/hash.h"
#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim::exec {
namespace {

using capi::Request;

constexpr int kCheckFailed = 1;
constexpr int kNoMachine = 125;

Scenario scenario_for(const ExecRequest& request) {
  const auto word = [](std::string_view text, const char* option) {
    return Node{.kind = Node::Kind::scalar, .place = {option}, .text = std::string(text)};
  };
  Node cpus = word(request.cpus, "--cpus");
  if (request.cpus.find_first_of("0123456789") != 0) {
    cpus.kind = Node::Kind::list;
    for (const std::string_view type : split(request.cpus, ',')) {
      cpus.items.push_back(word(type, "--cpus"));
    }
  }
  Scenario scenario =
      read_scenario({.kind = Node::Kind::map,
                     .keys = {word("cpu", ""), word("cpus", ""), word("steps", "")},
                     .items = {word(request.cpu, "--cpu"), cpus, {.kind = Node::Kind::list}}},
                    {});
  // So that a tool that looks, and the driver, agree that the user may do anything.
  scenario.sysctl.push_back({{"perf_event_paranoid"}, {"-1"}});
  return scenario;
}

std::string command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += (line.empty() ? "" : " ") + shell_quoted(word);
  }
  return line;
}

capi::Description description_for(const ExecRequest& request) {
  capi::Description description{.scenario = scenario_for(request),
                                .trace = request.trace,
                                .is_for_exec = true,
                                .traces_only_failure = !request.trace,
                                .html = request.html};
  for (const auto& path : {description.trace, description.html}) {
    if (path) {
      check_writable(*path);
    }
  }
  const Setup checked(description.scenario);
  const DriverImage& image =
      description.image.emplace(Images(request.image).get(description.scenario));
  description.provenance = {command_line(request.command), image.kernel, image.patches,
                            request.replay_command};
  if (!request.trace) {
    const std::filesystem::path folder = kernels::cache_directory() / "failures";
    std::filesystem::create_directories(folder);
    description.trace =
        folder / (Hash().add(command_line(request.replay_command)).hex() + ".trace");
  }
  return description;
}

// Each event of the program takes one of pmusim's own descriptors.
void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// The program, while it runs. Whatever is left of it when this goes away is killed.
class Program {
 public:
  Program(World& world, const ExecRequest& request)
      : world_(world), host_(launch(request.command, world.listener.path(), request.seed)) {
    forward_signals_to(host_);
    allow_many_files();
  }

  ~Program() { end(); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void run(const std::filesystem::path& path) {
    try {
      world_.begin_program(world_.add_process(host_, Placement::pid(0), nullptr), path);
    } catch (const ProcessGone&) {
      throw InputError({path}, "is no x86-64 program that Valgrind can load");
    }
    supervise(world_);
  }

  // Returns its status, as a shell gives it.
  int end() {
    for (const Process& process : world_.processes) {
      kill(process.link.host(), SIGKILL);
    }
    if (host_ > 0) {
      kill(host_, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(std::exchange(host_, 0), &status_, 0));
    }
    return WIFSIGNALED(status_) ? 128 + WTERMSIG(status_) : WEXITSTATUS(status_);
  }

 private:
  World& world_;
  pid_t host_;
  int status_ = 0;
};

// Returns whether a check has failed.
bool report_violations(capi::Connection& server, const capi::Description& description) {
  const std::int64_t violations = server.ask(Request::violations).code;
  std::string text;
  for (std::int64_t index = 0; index < violations; ++index) {
    const std::string both = server.ask(Request::violation, {index}).bytes;
    const std::vector<std::string_view> parts = split(both, '\0');
    text += wrapped(fmt::format("{}: ", printable(parts.front())), printable(parts.back()), 2);
  }
  if (violations > 0) {
    fmt::print(stderr, "pmusim: FAIL {}\n{}kernel:   {}\ntrace:    {}\nreplay:   {}\n",
               printable(description.provenance.label), text, description.provenance.kernel,
               description.trace->string(), command_line(description.provenance.replay_command));
  }
  return violations > 0;
}

}  // namespace

int run_program(const ExecRequest& request) {
  const std::filesystem::path path = path_of_program(request.command.front());
  const capi::Description description = description_for(request);
  const Setup setup(description.scenario);
  if (description.image->why_untested) {
    print_progress(*description.image->why_untested);
  }
  const TemporaryDirectory folder;
  std::optional<RemoteMachine> machine;
  std::optional<std::string> stop;
  int status = 0;
  try {
    World world(machine.emplace(description), setup, folder.path(), description.image->release,
                request.seed);
    Program program(world, request);
    program.run(path);
    status = program.end();
  } catch (const MachineStopped& stopped) {
    stop = stopped.why;
  }
  if (!machine) {
    throw BuildError(stop.value_or(""));
  }
  machine->connection().read_memory = nullptr;
  try {
    machine->connection().ask(Request::finish);
  } catch (const Failure& failure) {
    stop = stop.value_or(failure.what());
  }
  if (report_violations(machine->connection(), description)) {
    return kCheckFailed;
  }
  if (stop) {
    print_progress(*stop);
  }
  return stop ? kNoMachine : status;
}

}  // namespace pmusim::exec
