#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/drivers/image/image.h"

namespace pmusim {

namespace image_detail {
struct Frame;
}

// In the order of the instruction encoding.
struct Registers {
  std::uint64_t ax, cx, dx, bx, sp, bp, si, di, r8, r9, r10, r11, r12, r13, r14, r15;
};

// Why image code stopped. Unless said otherwise, the instruction at `ip` has yet to take effect.
struct Trap {
  enum class Kind : std::uint8_t {
    returned,   // the result is in ax
    point,      // the countdown ran out at an interrupt point
    store,      // to the watched word `address`; after the `point` trap, if that is due as well
    mark,       // an armed mark
    host_call,  // arguments in di, si, dx, cx and r8; the result goes in ax
    // The caller carries these out on registers(). They do not touch the countdown.
    rdmsr,
    wrmsr,
    rdpmc,
    cpuid,
    rdtsc,
    pause,
    ud2,
    fault,  // the context cannot go on; see Context::fault()
  };

  Kind kind;
  bool is_access = false;  // of a point: it stands before a memory access, at `address`
  bool may_store = false;  // of such an access
  // Lies in the same source line and inlined function as the instruction. For a privileged
  // instruction or a mark it is the instruction's own address; for a host call, that of the call.
  Address ip = 0;
  Address address = 0;
};

// The backtraces of the calls that allocated and freed a block. Either is empty if it is unknown.
struct BlockOrigin {
  std::vector<Address> allocated;
  std::vector<Address> freed;
};

struct Fault {
  enum class Kind : std::uint8_t {
    crash,         // a bad pointer, freed memory, a stack overflow, a division by zero
    not_modelled,  // an undefined symbol, a privileged instruction that has no trap, a full heap
    hang,          // seconds of processor time without a trap
  };

  Kind kind;
  std::string description;  // of not_modelled, just the name
  BlockOrigin origin;       // of freed memory that was used or freed again
};

// One call into the image, on a stack of its own. Dropping it at any trap is safe.
class Context {
 public:
  struct Access {
    Address address = 0;
    std::size_t size = 0;
    bool is_store = false;
  };

  // An access of one instruction that loads up to a word, and so can miss another CPU's store.
  struct Load {
    Address address = 0;
    std::size_t size = 0;
    bool is_plain = false;            // neither volatile nor in inline assembly
    bool is_unlocked_update = false;  // it also stores, and another CPU can come in between
  };

  // Takes the lowest free stack, so that addresses repeat from run to run. Allocates nothing.
  Context(Image& image, Address function, const std::array<std::uint64_t, 4>& arguments);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // The %gs base while this context runs.
  void set_percpu_offset(std::uint64_t offset) { percpu_offset_ = offset; }
  // RFLAGS.IF, as cli and sti leave it. It starts out set.
  bool interrupts_enabled() const { return interrupts_enabled_; }
  void set_interrupts_enabled(bool enabled) { interrupts_enabled_ = enabled; }

  // Runs until the next trap, which is at the latest the `points`th interrupt point from here.
  const Trap& resume(std::uint64_t points);
  const Trap& last_trap() const { return trap_; }
  // Interrupt points that the last resume() reached, the one it stopped at included.
  std::uint64_t points_passed() const { return points_passed_; }

  Registers& registers() { return *registers_; }  // valid until the next resume()
  void jump_to(Address ip);  // resumes there, in place of after the privileged instruction
  const Fault& fault() const { return fault_; }
  // All that the code is about to touch, at a point whose Trap::is_access. Plain ones are a byte.
  std::array<Access, 2> accesses_ahead() const;
  std::optional<Load> load_ahead() const;     // at any trap
  std::optional<Access> store_ahead() const;  // likewise, of up to a word

  // Trap::ip, then an address inside each caller's call instruction, by frame pointers.
  void backtrace(std::vector<Address>& frames) const;

 private:
  bool serve_exit();
  bool set_shadow();
  bool begin_access();
  bool admit_access();
  std::array<Access, 2> pending_accesses() const;

  void fail(Fault::Kind kind, std::string description);
  void crash_at(Address address, std::string description);
  void fail_at(Address address);
  void fail_at_call_of(Address target);
  void fail_by_signal();

  Image::Mapping& mapping_;
  Address stack_start_ = 0;
  Address stack_end_ = 0;
  void* continuation_ = nullptr;
  image_detail::Frame* frame_ = nullptr;
  Registers* registers_ = nullptr;  // in the frame, unless a signal left none
  std::optional<Registers> interrupted_registers_;
  std::uint64_t percpu_offset_ = 0;
  std::uint64_t plane_offset_ = 0;
  std::uint64_t points_passed_ = 0;
  Address watched_up_to_ = 0;  // the pending store has trapped for the words below
  bool is_access_pending_ = false;
  bool interrupts_enabled_ = true;
  Trap trap_{.kind = Trap::Kind::point};
  Fault fault_{};
};

}  // namespace pmusim
