#include "harness/report/gdb_session.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "harness/drivers/image/gdb_bridge.h"
#include "harness/report/run_report.h"
#include "harness/report/stop_plan.h"
#include "harness/run/runner.h"
#include "harness/support/descriptor.h"

namespace pmusim {
namespace {

// gdb runs the same command line again, with this set.
constexpr const char* kUnderGdb = "PMUSIM_UNDER_GDB";

// The driver's faults reach the checks as signals, and gdb then stops for the violation.
constexpr std::string_view kGdbSettings = R"(
set confirm off
set breakpoint pending on
set disable-randomization off
set print inferior-events off
set print thread-events off
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGVTALRM nostop noprint pass
skip -rfunction ^(__)?pmusim_
define percpu
  print *(typeof(&$arg0))((char *)&$arg0 + $gs_base)
end
document percpu
Print this CPU's copy of a per-CPU variable, as in: percpu cpu_hw_events.n_events
end
)";

// How gdb can be brought to the instruction of a trap.
enum class Approach : std::uint8_t {
  before,  // the trap is the instruction
  after,   // the trap is a hook in front of it
  inside,  // it lies in a service, or the code does not go on
};

Approach approach_to(const Stop& stop) {
  switch (stop.is_last ? Trap::Kind::fault : stop.at.trap.kind) {
    case Trap::Kind::fault:
    case Trap::Kind::host_call:
      return Approach::inside;
    case Trap::Kind::point:
    case Trap::Kind::store:
    case Trap::Kind::mark:
      return Approach::after;
    default:
      return Approach::before;
  }
}

class GdbGuide : public Inspector {
 public:
  GdbGuide(const Stops& stops, const DebugInfo& debug_info, const Print& print)
      : stops_(stops), debug_info_(debug_info), print_(print) {}

  void resumes(Activation& activation) override {
    const auto [own, is_new] = followed_.try_emplace(activation.location.activation);
    if (is_new && activation.interrupted != nullptr) {
      Activation& outer = *activation.interrupted;
      own->second.interrupted =
          gdb_bridge::position_of(outer.context, followed_[outer.location.activation].trap);
      gdb_bridge::link(activation.context, own->second.interrupted);
    }
    if (const Stop* due = std::exchange(own->second.due, nullptr)) {
      print_(due->text);
      gdb_bridge::stop_at(
          gdb_bridge::position_of(activation.context, due->at.trap).next_instruction);
    }
    if (const Stop* next = stop_of(++traps_, Approach::before)) {
      print_(next->text);
      gdb_bridge::stop_at(next->at.trap.ip);
    }
  }

  void trapped(Activation& activation, const Trap& trap) override {
    Followed& own = followed_[activation.location.activation];
    own.trap = trap;
    own.due = stop_of(traps_, Approach::after);
    if (const Stop* stop = stop_of(traps_, Approach::inside)) {
      print_(stop->text);
      gdb_bridge::stop_in(gdb_bridge::position_of(activation.context, trap), level_of(stop->at));
    }
    if (trap.kind == Trap::Kind::returned) {
      followed_.erase(activation.location.activation);
    }
  }

 private:
  struct Followed {
    Trap trap{};
    gdb_bridge::Position interrupted{};
    const Stop* due = nullptr;
  };

  const Stop* stop_of(std::uint64_t trap, Approach approach) const {
    const auto found = stops_.find(trap);
    return found != stops_.end() && approach_to(found->second) == approach ? &found->second
                                                                           : nullptr;
  }

  // Of the frame that the report names.
  unsigned level_of(const SeenTrap& seen) const {
    const SourceFrame& named = debug_info_.telling_frame(seen.backtrace);
    unsigned level = 0;
    for (const Address site : seen.backtrace) {
      for (const SourceFrame& frame : debug_info_.frames_at(site)) {
        if (&frame == &named) {
          return level;
        }
        ++level;
      }
    }
    return 0;
  }

  const Stops& stops_;
  const DebugInfo& debug_info_;
  const Print& print_;
  std::map<record::Activation, Followed> followed_;
  std::uint64_t traps_ = 0;
};

}  // namespace

bool is_under_gdb() {
  return std::getenv(kUnderGdb) != nullptr;
}

void become_gdb(const DriverImage& image, const std::vector<std::string>& commands,
                const std::vector<std::string>& arguments) {
  const Descriptor script(memfd_create("pmusim.gdb", 0));
  if (!script.write_all(fmt::format("{}set environment {} 1\n{}", kGdbSettings, kUnderGdb,
                                    gdb_bridge::script()))) {
    throw InputError("cannot write gdb's commands: " + last_system_error());
  }
  std::vector<std::string> words = {"gdb",
                                    "--quiet",
                                    "--directory",
                                    image.files.sources,
                                    "--command",
                                    fmt::format("/proc/self/fd/{}", script.number()),
                                    "--eval-command",
                                    "run"};
  for (const std::string& command : commands) {
    words.insert(words.end(), {"--batch", "--eval-command", command});
  }
  words.insert(words.end(), {"--args", std::filesystem::read_symlink("/proc/self/exe")});
  words.insert(words.end(), arguments.begin() + 1, arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  std::signal(SIGPIPE, SIG_DFL);
  unsetenv("DEBUGINFOD_URLS");  // the driver's debug information is all here
  execvp("gdb", pointers.data());
  throw InputError("cannot start gdb: " + last_system_error());
}

void replay_under_gdb(const Setup& setup, const DriverImage& image, std::optional<unsigned> step,
                      bool ticks_every_cycle, const Print& print) {
  Driver driver(image.files);
  driver.image().keep_marks_armed();
  model::Platform platform(setup.scenario.cpu_count);
  Simulation machine(setup, driver, platform, ticks_every_cycle);
  Runner runner(setup, machine);
  const Outcome outcome = runner.run();
  const Violation* headline =
      outcome.violations.empty() ? nullptr : in_report_order(outcome).front();
  if (headline == nullptr && !step) {
    print("pmusim: no check fails, so this stops as with --stop 1\n");
    step = 1;
  }
  StopPlanner planner(setup, headline, step);
  runner.replay_inspected(outcome.schedule, {&planner}, planner, true);
  if (planner.stops().empty()) {
    print("pmusim: the run has no driver code to stop in\n");
  }
  driver.image().show_to_debugger();
  GdbGuide guide(planner.stops(), driver.debug_info(), print);
  runner.replay_inspected(outcome.schedule, {}, guide, true);
}

}  // namespace pmusim
