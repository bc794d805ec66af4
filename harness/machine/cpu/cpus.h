#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/machine/cpu/activation.h"
#include "harness/machine/cpu/lanes.h"
#include "harness/machine/cpu/strands.h"
#include "harness/machine/cpu/timers.h"
#include "harness/machine/stop.h"
#include "harness/oracle/books.h"

namespace pmusim {

// The processors. They run driver code against the model, a cycle to an interrupt point, and take
// interrupts and NMIs in between. cpus.cpp runs code, interrupts.cpp breaks into it, traps.cpp
// carries out its privileged instructions, and requests.cpp answers its calls to the machine.
class Cpus : public model::Observer {
 public:
  static constexpr std::uint64_t kFirstUserIp = 0x400000;

  struct Cpu {
    std::uint64_t user_ip = kFirstUserIp;
    std::uint64_t ip_lead = 0;  // of `user_ip` over the stopped user code, from work in `do`
    model::Ring ring = model::Ring::user;  // of the last work outside driver code
    model::Cycle next_tick = 0;
    bool has_interrupt = false;
    bool has_other_nmi = false;
    bool is_other_nmi_taken = false;  // and not yet claimed
    bool has_user_fault = false;
    std::optional<std::uint64_t> last_value;  // of an `rdmsr` or `rdpmc: INDEX` step
  };

  struct Totals {
    std::uint64_t nmis = 0;
    std::uint64_t msr_reads = 0;
    std::uint64_t msr_writes = 0;
  };

  struct State {
    std::vector<Cpu> cpus;
    Timers timers;
    Totals totals;
    record::Activation activations = 0;
  };

  Cpus(const Rig& rig, Books& books);

  void set_listener(PointListener& listener) { listener_ = &listener; }
  Inspector* inspector = nullptr;
  // Hears PMUSIM_EVENT_CREATED.
  std::function<void(unsigned cpu, const Arguments& words)> on_event_created;

  // Waits for the CPU to be free, runs the entry, and takes the interrupts that are left.
  std::int64_t call(unsigned cpu, Address function, const Arguments& arguments = {},
                    record::Entry entry = record::Entry::system_call);
  // Runs the entry at once, on top of whatever the CPU is doing.
  std::int64_t enter(unsigned cpu, record::Entry entry, Address function,
                     const Arguments& arguments);
  void interrupt(unsigned cpu, record::Entry entry, Address handler);
  bool take_interrupts(unsigned cpu);
  bool take_interrupts_elsewhere();

  void wait_until_free(unsigned cpu);
  void wait_for_window(unsigned cpu, bool must_be_preemptible);
  bool interrupts_enabled(unsigned cpu) const;
  bool is_in_driver(unsigned cpu) const { return live_[cpu].top != nullptr; }
  bool is_quiet() const { return activation_count_ == 0; }

  // Does the work, or some of it, and returns the cycles done. Injected work is over in an instant
  // as far as other CPUs can tell, and nobody asked for it to be counted.
  model::Cycle work(unsigned cpu, const model::Work& work, bool is_injected);
  void idle(unsigned cpu, model::Cycle deadline, bool is_injected);  // may return earlier

  bool write_msr(unsigned cpu, std::uint32_t address, std::uint64_t value, record::Site site);
  // To be called after anything that changes the model.
  void catch_up();
  // Ends the run, unless the problem is a mere warning.
  void report(unsigned cpu, const Reported& reported);

  void observe(const model::Observation& observation) override;
  Strands& strands() { return strands_; }
  Lanes& lanes() { return lanes_; }
  void abandon();

  State state;

 private:
  // Driver code is given to the model in slices, so that it never plans far ahead.
  static constexpr model::Cycle kSliceCycles = 1U << 20;
  static constexpr std::uint64_t kKernelText = 0xffffffff81000000;

  // What a CPU is in the middle of, which no checkpoint includes.
  struct Live {
    Activation* top = nullptr;
    model::Cycle executing_until = 0;
    model::Ring executing_in = model::Ring::kernel;
    const model::Work* work = nullptr;
    model::Cycle* cycles_worked = nullptr;
    std::optional<Strands::Id> sleeper;
    unsigned window_waiters = 0;
  };
  class Scope;

  void run(Activation& activation);
  std::uint64_t points_allowed(const Activation& activation) const;
  void keep_executing(const Activation& activation, model::Cycle cycles);
  void spend_points(Activation& activation, std::uint64_t points);
  void at_point(Activation& activation, Visit::Kind kind, std::uint32_t msr = 0);
  void extra_point(Activation& activation, Visit::Kind kind, std::uint32_t msr = 0);
  void visit_as_lane(const Activation& activation, Visit::Kind kind);
  void wait_for_turn(const Activation& activation);
  void end_work(unsigned cpu);
  model::Cycle pass_time(model::Cycle deadline);
  void take_nmi(unsigned cpu);

  void carry_out(Activation& activation, Trap::Kind instruction);
  void access_register(Activation& activation, record::RegisterAccess::Instruction instruction);
  void general_protection(Activation& activation, const record::RegisterAccess& access);
  [[noreturn]] void fault(const Activation& activation);
  [[noreturn]] void deadlock();
  [[noreturn]] void hang(unsigned cpu, std::string_view text);
  void emit_trouble(unsigned cpu, record::Trouble::Kind kind, std::string_view text,
                    const BlockOrigin& origin = {});

  void run_aside(Activation& activation);
  void read_register_aside(Activation& activation, Trap::Kind instruction);

  std::int64_t answer(Activation& activation, pmusim_request request, const Arguments& words);
  void wait(Activation& activation, Address what_for);
  void delay(Activation& activation, std::uint64_t nanoseconds);
  void note_sample(unsigned cpu, Address handle, std::uint64_t ip);
  unsigned checked_cpu(const Activation& activation, std::uint64_t number);

  const Rig& rig_;
  Books& books_;
  Strands strands_;
  Lanes lanes_;
  PointListener* listener_ = nullptr;
  std::vector<Live> live_;
  unsigned activation_count_ = 0;
  std::vector<model::Observation> observations_;
  std::vector<unsigned> signalled_;  // CPUs that may have an interrupt or an NMI to take
  model::Work driver_work_;
};

}  // namespace pmusim
