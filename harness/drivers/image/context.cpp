#include "harness/drivers/image/context.h"

#include <algorithm>
#include <new>

#include "harness/drivers/image/mapping.h"
#include "harness/drivers/image/touch_log.h"

namespace pmusim {
namespace {

using image_detail::control;
using image_detail::Frame;
using image_detail::pointer_to;

// The traps that are one exit each, by PMUSIM_EXIT_ number.
constexpr std::array kPlainTraps = {Trap::Kind::returned,  Trap::Kind::point, Trap::Kind::mark,
                                    Trap::Kind::host_call, Trap::Kind::rdmsr, Trap::Kind::wrmsr,
                                    Trap::Kind::rdpmc,     Trap::Kind::cpuid, Trap::Kind::rdtsc,
                                    Trap::Kind::pause,     Trap::Kind::ud2};
static_assert(kPlainTraps.size() == PMUSIM_EXIT_UD2 + 1);

std::uint64_t pushed_word(const Frame& frame) {
  return *reinterpret_cast<const std::uint64_t*>(&frame + 1);
}

}  // namespace

Context::Context(Image& image, Address function, const std::array<std::uint64_t, 4>& arguments)
    : mapping_(*image.mapping_), plane_offset_(mapping_.marks.plane_offset_of(function)) {
  const image_detail::Extent stack = mapping_.stacks.take_lowest();
  stack_start_ = stack.start;
  stack_end_ = stack.end;
  const Address sp = stack.end - sizeof(Address);
  *pointer_to<Address>(sp) = mapping_.layout.end_context;
  frame_ = new (pointer_to<Frame>(sp) - 1) Frame{.registers = {.cx = arguments[3],
                                                               .dx = arguments[2],
                                                               .sp = sp,
                                                               .si = arguments[1],
                                                               .di = arguments[0]},
                                                 .resume_at = function};
  registers_ = &frame_->registers;
  trap_.ip = function;
  continuation_ =
      image_detail::make_continuation(mapping_.layout.start_context, frame_, stack.start);
}

Context::~Context() {
  mapping_.stacks.give_back({stack_start_, stack_end_});
}

void Context::jump_to(Address ip) {
  frame_->resume_at = ip;
}

const Trap& Context::resume(std::uint64_t points) {
  points_passed_ = 0;
  if (trap_.kind == Trap::Kind::returned || trap_.kind == Trap::Kind::fault) {
    return trap_;
  }
  points = std::max<std::uint64_t>(points, 1);
  image_detail::prepare_processor(percpu_offset_);
  control().countdown = points;
  control().plane_offset = plane_offset_;
  control().interrupt_flag = interrupts_enabled_ ? PMUSIM_RFLAGS_IF : 0;
  while (!is_access_pending_ || admit_access()) {
    Frame* frame = image_detail::enter(continuation_, frame_);
    if (frame == nullptr) {
      fail_by_signal();
      break;
    }
    frame_ = frame;
    if (!serve_exit()) {
      break;
    }
  }
  interrupts_enabled_ = control().interrupt_flag != 0;
  points_passed_ = points - control().countdown;
  return trap_;
}

// True if the image can go on without the caller's knowing.
bool Context::serve_exit() {
  const std::uint64_t reason = frame_->reason;
  registers_ = &frame_->registers;
  registers_->sp = reinterpret_cast<Address>(frame_ + 1) +
                   (reason >= PMUSIM_EXIT_NOT_MODELLED ? sizeof(Address) : 0);
  trap_ = {.kind = Trap::Kind::point, .ip = frame_->resume_at - image_detail::kCallSize};
  if (reason == PMUSIM_EXIT_MARK) {
    mapping_.marks.count_armed(trap_.ip);
  }
  if (reason < kPlainTraps.size()) {
    trap_.kind = kPlainTraps[reason];
    return false;
  }
  switch (reason) {
    case PMUSIM_EXIT_SET_SHADOW:
      return set_shadow();
    case PMUSIM_EXIT_CRASH:
      crash_at(registers_->si, pointer_to<const char>(registers_->di));
      return false;
    case PMUSIM_EXIT_HEAP_FULL:
      fail(Fault::Kind::not_modelled,
           "more than " + std::to_string((PMUSIM_BLOCKS_END - PMUSIM_HEAP_BASE) >> 20) +
               " MiB of memory");
      return false;
    case PMUSIM_EXIT_NOT_MODELLED:
      fail(Fault::Kind::not_modelled, pointer_to<const char>(pushed_word(*frame_)));
      return false;
    default:
      return begin_access();
  }
}

bool Context::set_shadow() {
  const Address start = registers_->di;
  const std::size_t size = registers_->si;
  const std::uint64_t shadow = registers_->dx;
  if (!mapping_.memory.set_shadow(start, size, shadow)) {
    fail(Fault::Kind::crash, "poisoning or unpoisoning of what is not writable memory");
    return false;
  }
  touch_log::add(start, size, true);
  backtrace(mapping_.backtrace);
  if (shadow == PMUSIM_SHADOW_USABLE) {
    mapping_.history.note_allocation(start, mapping_.backtrace);
  } else if (shadow == PMUSIM_SHADOW_FREED) {
    mapping_.history.note_free(start, size, mapping_.backtrace);
  }
  return true;
}

// False if the access's point is the last of the countdown.
bool Context::begin_access() {
  const std::uint64_t reason = frame_->reason;
  const bool is_range = reason == PMUSIM_EXIT_RANGE;
  if (is_range && (pushed_word(*frame_) & PMUSIM_RANGE_POINT) != 0) {
    --control().countdown;
  }
  is_access_pending_ = is_range || (reason & PMUSIM_ACCESS_UNCHECKED) == 0;
  watched_up_to_ = 0;
  if (control().countdown != 0) {
    return true;
  }
  const Access access = pending_accesses()[0];
  trap_.is_access = true;
  trap_.may_store = access.is_store;
  trap_.address = access.address;
  return false;
}

// The first is the one that a point reports. Only a range can have a second.
std::array<Context::Access, 2> Context::pending_accesses() const {
  const Registers& saved = frame_->registers;
  if (const std::uint64_t reason = frame_->reason; reason != PMUSIM_EXIT_RANGE) {
    const Address base = (reason & PMUSIM_ACCESS_PERCPU) != 0 ? percpu_offset_ : 0;
    return {Access{base + saved.di, 1, (reason & PMUSIM_ACCESS_STORE) != 0}};
  }
  const std::uint64_t range = pushed_word(*frame_);
  const std::uint64_t count = (range & PMUSIM_RANGE_REPEATS) != 0 ? saved.cx : 1;
  const std::size_t size = std::min(count, PMUSIM_SPACE_END) * (range & PMUSIM_RANGE_WIDTH);
  const Access source{saved.si, (range & PMUSIM_RANGE_LOADS_SI) != 0 ? size : 0, false};
  if ((range & (PMUSIM_RANGE_LOADS_DI | PMUSIM_RANGE_STORES_DI)) == 0) {
    return {source};
  }
  return {Access{saved.di, size, (range & PMUSIM_RANGE_STORES_DI) != 0}, source};
}

std::array<Context::Access, 2> Context::accesses_ahead() const {
  const std::uint64_t reason = frame_->reason;
  if (reason == PMUSIM_EXIT_RANGE || (reason & PMUSIM_ACCESS_UNCHECKED) == 0) {
    return pending_accesses();
  }
  // A call of a mem* function.
  const Registers& saved = frame_->registers;
  return {Access{saved.di, saved.dx, trap_.may_store}, Access{saved.si, saved.dx, false}};
}

std::optional<Context::Load> Context::load_ahead() const {
  if (!is_access_pending_ || trap_.kind != Trap::Kind::point ||
      frame_->reason == PMUSIM_EXIT_RANGE) {
    return std::nullopt;
  }
  const auto shape = mapping_.shapes.after_hook(frame_->resume_at);
  if (!shape.loads) {
    return std::nullopt;
  }
  return Load{pending_accesses()[0].address, shape.size,
              (frame_->reason & PMUSIM_ACCESS_PLAIN) != 0, shape.stores && !shape.is_locked};
}

std::optional<Context::Access> Context::store_ahead() const {
  if (!is_access_pending_ || trap_.kind != Trap::Kind::point || !trap_.may_store ||
      frame_->reason == PMUSIM_EXIT_RANGE) {
    return std::nullopt;
  }
  return Access{trap_.address, mapping_.shapes.after_hook(frame_->resume_at).size, true};
}

// Runs again after each trap on the way, because memory may have been freed, watched or
// checkpointed meanwhile. True once the instruction can go ahead.
bool Context::admit_access() {
  image_detail::Memory& memory = mapping_.memory;
  const std::array<Access, 2> accesses = pending_accesses();
  bool is_plain = true;  // neither bad nor watched
  for (const Access& access : accesses) {
    if (touch_log::is_on()) {
      // A hook does not say how wide its access is.
      touch_log::add(
          access.address,
          frame_->reason == PMUSIM_EXIT_RANGE || access.size == 0 ? access.size : sizeof(Address),
          access.is_store);
    }
    if (access.size == 0 || image_detail::Memory::is_known_to_have(
                                access.is_store ? PMUSIM_SHADOW_STORE : PMUSIM_SHADOW_LOAD,
                                access.address, access.size)) {
      continue;
    }
    is_plain = false;
    if (const auto bad = access.is_store ? memory.first_unwritable(access.address, access.size)
                                         : memory.first_without(PMUSIM_SHADOW_LOAD, access.address,
                                                                access.size)) {
      fail_at(*bad);
      return false;
    }
  }
  if (const Access& store = accesses[0]; store.is_store) {
    const Address end = store.address + store.size;
    const Address from = is_plain ? end : std::clamp(watched_up_to_, store.address, end);
    if (const auto watched = from != end
                                 ? memory.first_without(PMUSIM_SHADOW_STORE, from, end - from)
                                 : std::nullopt) {
      const Address word = *watched - *watched % sizeof(std::uint64_t);
      watched_up_to_ = word + sizeof(std::uint64_t);
      trap_ = {.kind = Trap::Kind::store, .ip = trap_.ip, .address = word};
      return false;
    }
    memory.prepare_store(store.address, store.size);
  }
  is_access_pending_ = false;
  return true;
}

void Context::backtrace(std::vector<Address>& frames) const {
  frames.assign(1, trap_.ip);
  const auto is_in_stack = [this](Address slot) {
    return slot >= stack_start_ && slot <= stack_end_ - sizeof(Address) && slot % 8 == 0;
  };
  const auto add_caller = [&](Address slot) {
    const Address returns_to = is_in_stack(slot) ? *pointer_to<Address>(slot) : 0;
    if (returns_to == mapping_.layout.end_context || !mapping_.layout.code.contains(returns_to)) {
      return false;
    }
    frames.push_back(returns_to - 1);
    return true;
  };
  const image_detail::FramelessCode* code = mapping_.frameless_at(trap_.ip);
  if (code != nullptr && !add_caller(registers_->sp + code->stack_bytes - sizeof(Address))) {
    return;
  }
  Address below = 0;
  for (Address bp = registers_->bp; bp > below && is_in_stack(bp) && add_caller(bp + 8);
       bp = *pointer_to<Address>(bp)) {
    below = bp;
  }
}

}  // namespace pmusim
