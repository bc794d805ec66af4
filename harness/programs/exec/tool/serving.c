/* Stops a thread, and carries out the commands of protocol.h. */
#include <pub_tool_basics.h>
/* The rest need the first. */
#include <pub_tool_aspacemgr.h>
#include <pub_tool_machine.h>
#include <pub_tool_vkiscnums.h>

#include "tool.h"

/* NOLINTBEGIN(performance-no-int-to-ptr): the program's addresses come as numbers. */

/* Private to Valgrind. */
#define YIELDING 4 /* a ThreadStatus */
Int VG_(safe_fd)(Int fd);
void VG_(poll_signals)(ThreadId tid);
void VG_(acquire_BigLock)(ThreadId tid, const HChar* who);
void VG_(release_BigLock)(ThreadId tid, Int status, const HChar* who);
Bool VG_(is_exiting)(ThreadId tid);
Bool VG_(am_addr_is_in_extensible_client_stack)(Addr address);
Bool VG_(extend_stack)(ThreadId tid, Addr address);
SysRes VG_(do_sys_sigaction)(Int signal, const void* action, vki_sigaction_fromK_t* old);
SysRes VG_(do_sys_sigprocmask)(ThreadId tid, Int how, vki_sigset_t* set, vki_sigset_t* old);

static struct {
  struct tool_message head;
  char bytes[TOOL_MOST_BYTES];
} message;
static SizeT size; /* of its bytes */

static const HChar* socket_path;
static long socket_fd;
static long process;
static UChar is_watched[TOOL_SYSTEM_CALLS];
static struct progress granted;
static Bool tells_of_branches;

/* The thread that has the socket, and whether a command waits for it. Others sleep on the futex. */
static volatile int turn;
static Bool has_command;
static volatile int handovers;

static long raw_call(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = f;

  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

#define FIRST_SEVEN(number, a, b, c, d, e, f, ...) \
  number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)
#define CALL(...) raw_call(FIRST_SEVEN(__VA_ARGS__, 0, 0, 0, 0, 0, 0))

/* Without pmusim the program would run on the host, so it ends. */
static void require(Bool holds) {
  if (!holds) {
    CALL(__NR_kill, CALL(__NR_getpid), VKI_SIGKILL);
  }
}

void connect_to(const HChar* path) {
  enum { kSequencedPackets = 5 };
  struct vki_sockaddr_un address = {.sun_family = VKI_AF_UNIX};
  const long fd = CALL(__NR_socket, VKI_AF_UNIX, kSequencedPackets);

  VG_(strncpy)(address.sun_path, path, sizeof(address.sun_path) - 1);
  require(fd >= 0 && CALL(__NR_connect, fd, &address, sizeof(address)) == 0);
  socket_path = path;
  socket_fd = VG_(safe_fd)((Int)fd);
  process = CALL(__NR_getpid);
  turn = (int)process;
}

static void send(long kind, SizeT bytes) {
  message.head.kind = kind;
  require(CALL(__NR_sendto, socket_fd, &message, sizeof(message.head) + bytes, VKI_MSG_NOSIGNAL) >
          0);
}

static void receive(void) {
  long received;

  do {
    received = CALL(__NR_read, socket_fd, &message, sizeof(message));
  } while (received == -VKI_EINTR);
  require(received >= (long)sizeof(message.head));
  size = received - sizeof(message.head);
}

static void put_counts(void) {
  message.head.words[0] = granted.instructions - progress.instructions;
  message.head.words[1] = granted.branches - progress.branches;
}

static void put_registers(ThreadId tid) {
  struct tool_registers* registers = &message.head.registers;
  VexGuestAMD64State guest;

  VG_(get_shadow_regs_area)(tid, (UChar*)&guest, 0, 0, sizeof(guest));
  VG_(memcpy)(registers->general, &guest.guest_RAX, sizeof(registers->general));
  registers->ip = guest.guest_RIP;
  registers->flags = LibVEX_GuestAMD64_get_rflags(&guest) | 0x202;
  registers->retired_ip = progress.retired_ip ?: registers->ip;
}

static void take_registers(ThreadId tid) {
  const struct tool_registers* registers = &message.head.registers;

  VG_(set_shadow_regs_area)
  (tid, 0, offsetof(VexGuestAMD64State, guest_RAX), sizeof(registers->general),
   (const UChar*)registers->general);
  VG_(set_shadow_regs_area)
  (tid, 0, offsetof(VexGuestAMD64State, guest_RIP), sizeof(registers->ip),
   (const UChar*)&registers->ip);
}

/* With nothing granted, any thread that Valgrind lets run stops at once. */
static void send_stop(ThreadId tid, enum tool_stop reason) {
  const SizeT bytes = tells_of_branches ? taken_count * sizeof(taken[0]) : 0;

  put_counts();
  put_registers(tid);
  VG_(memcpy)(message.bytes, taken, bytes);
  granted = progress = (struct progress){};
  taken_count = 0;
  send(reason, bytes);
}

const long* ask(enum tool_stop question, const long details[6]) {
  put_counts();
  if (details) {
    VG_(memcpy)(&message.head.words[2], details, 6 * sizeof(long));
  }
  send(question, 0);
  receive();
  return message.head.words;
}

void tell_of_death(void) {
  put_counts();
  send(TOOL_KILLED, 0);
}

static void wake_all_threads(void) {
  handovers++;
  CALL(__NR_futex, &handovers, VKI_FUTEX_WAKE | VKI_FUTEX_PRIVATE_FLAG, 0x7fffffff);
}

static void hand_over(long thread, Bool with_command) {
  turn = (int)thread;
  has_command = with_command;
  wake_all_threads();
}

/* False if the process is ending instead. */
static Bool wait_for_turn(ThreadId tid, long own) {
  if (turn != own) {
    VG_(release_BigLock)(tid, YIELDING, "pmusim");
    for (int seen = handovers; turn != own && !VG_(is_exiting)(tid); seen = handovers) {
      CALL(__NR_futex, &handovers, VKI_FUTEX_WAIT | VKI_FUTEX_PRIVATE_FLAG, seen);
    }
    VG_(acquire_BigLock)(tid, "pmusim");
  }
  return !VG_(is_exiting)(tid);
}

WRAPPER(void, nuke_all_threads_except, ThreadId survivor, Int reason) {
  real_nuke_all_threads_except(survivor, reason);
  wake_all_threads();
}

static SizeT read_memory(Addr start, SizeT wanted) {
  SizeT done = 0;

  while (done < wanted) {
    const SizeT rest_of_page = VKI_PAGE_SIZE - (start + done) % VKI_PAGE_SIZE;
    const SizeT piece = wanted - done < rest_of_page ? wanted - done : rest_of_page;

    if (!VG_(am_is_valid_for_client)(start + done, piece, VKI_PROT_READ)) {
      break;
    }
    VG_(memcpy)(message.bytes + done, (void*)(start + done), piece);
    done += piece;
  }
  return done;
}

static long write_memory(Addr start) {
  if (!VG_(am_is_valid_for_client)(start, size, VKI_PROT_WRITE)) {
    return -1;
  }
  VG_(memcpy)((void*)start, message.bytes, size);
  return 0;
}

static long make_raw_call(const long* words) {
  long arguments[6];

  for (int i = 0; i < 6; i++) {
    arguments[i] = words[1 + i] + (words[7] >> i & 1 ? (long)message.bytes : 0);
  }
  return raw_call(words[0], arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                  arguments[5]);
}

static SizeT describe_region(long* words) {
  static Addr starts[32768];
  const Int count = VG_(am_get_segment_starts)(SkAnonC | SkFileC | SkShmC, starts,
                                               sizeof(starts) / sizeof(starts[0]));
  const Addr from = words[0];

  words[0] = words[1] = 0;
  for (Int i = 0; i < count; i++) {
    const NSegment* segment = VG_(am_find_nsegment)(starts[i]);

    if (segment->end >= from) {
      const HChar* name = VG_(am_get_filename)(segment) ?: "";

      words[0] = (long)segment->start;
      words[1] = (long)segment->end + 1;
      words[2] = segment->offset;
      words[3] = segment->hasR * VKI_PROT_READ | segment->hasW * VKI_PROT_WRITE |
                 segment->hasX * VKI_PROT_EXEC;
      words[4] = (long)segment->dev;
      words[5] = (long)segment->ino;
      return VG_(strlen)(VG_(strncpy)(message.bytes, name, VKI_PATH_MAX));
    }
  }
  return 0;
}

static Bool is_ignored_by_default(Int signal) {
  return signal == VKI_SIGCHLD || signal == VKI_SIGWINCH || signal == VKI_SIGURG ||
         signal == VKI_SIGCONT;
}

/* Valgrind keeps signals blocked, so the host holds those that it has not delivered. */
static void find_signal(ThreadId tid, long* words) {
  vki_sigset_t mask = {{words[1]}};
  ULong pending = 0;

  if (!words[0]) {
    VG_(do_sys_sigprocmask)(tid, VKI_SIG_SETMASK, NULL, &mask);
  }
  CALL(__NR_rt_sigpending, &pending, sizeof(pending));
  words[0] = 0;
  for (pending &= ~mask.sig[0]; pending && !words[0]; pending &= pending - 1) {
    const Int signal = __builtin_ctzll(pending) + 1;
    vki_sigaction_fromK_t action = {};

    VG_(do_sys_sigaction)(signal, NULL, &action);
    if (action.ksa_handler != VKI_SIG_IGN &&
        (action.ksa_handler != VKI_SIG_DFL || !is_ignored_by_default(signal))) {
      words[0] = signal;
      words[1] = (long)action.sa_flags;
    }
  }
}

static void answer(ThreadId tid) {
  long* words = message.head.words;
  SizeT bytes = 0;

  switch (message.head.kind) {
    case TOOL_WATCH:
      VG_(memcpy)(is_watched, message.bytes, sizeof(is_watched));
      break;
    case TOOL_RAW_CALL:
      words[0] = make_raw_call(words);
      bytes = size;
      break;
    case TOOL_READ:
      bytes = read_memory(words[0], words[1] < TOOL_MOST_BYTES ? words[1] : TOOL_MOST_BYTES);
      break;
    case TOOL_WRITE:
      words[0] = write_memory(words[0]);
      break;
    case TOOL_REGION:
      bytes = describe_region(words);
      break;
    case TOOL_SIGNAL:
      find_signal(tid, words);
      break;
    default:
      put_registers(tid);
  }
  send(TOOL_RESULT, bytes);
}

/* Valgrind grows the first stack only when the program itself touches it. */
static void grow_stack(ThreadId tid) {
  const Addr lowest = VG_(get_SP)(tid) - 128;

  if (tid == 1 && VG_(am_addr_is_in_extensible_client_stack)(lowest)) {
    VG_(extend_stack)(tid, lowest);
  }
}

WRAPPER(void, client_syscall, ThreadId tid, UInt trc);

static void run(ThreadId tid, UInt trc) {
  const long* words = message.head.words;

  take_registers(tid);
  granted = progress = (struct progress){words[0], words[1]};
  taken_count = 0;
  tells_of_branches = words[2] == TOOL_WITH_BRANCHES;
  take_care_from_now_on(words[2]);
  if (words[3]) {
    real_client_syscall(tid, trc);
  }
  if (!VG_(is_exiting)(tid)) {
    VG_(poll_signals)(tid);
  }
}

static void call(ThreadId tid, UInt trc, long* own) {
  take_registers(tid);
  real_client_syscall(tid, trc);
  if (CALL(__NR_getpid) != process) {
    CALL(__NR_close, socket_fd);
    connect_to(socket_path);
    *own = process;
  }
  send_stop(tid, TOOL_SPENT);
}

static void obey(ThreadId tid, UInt trc, long own) {
  while (wait_for_turn(tid, own)) {
    if (!has_command) {
      receive();
    }
    has_command = False;
    if (message.head.thread != own) {
      hand_over(message.head.thread, True);
    } else if (message.head.kind == TOOL_RUN) {
      run(tid, trc);
      return;
    } else if (message.head.kind == TOOL_END_THREAD) {
      take_registers(tid);
      hand_over(message.head.words[0], False);
      real_client_syscall(tid, trc);
      return;
    } else if (message.head.kind == TOOL_CALL) {
      call(tid, trc, &own);
    } else {
      answer(tid);
    }
  }
}

/* A new thread finds nothing granted, and waits here for its first command. */
void wrapped_client_syscall(ThreadId tid, UInt trc) {
  const enum tool_stop reason = progress.reason;
  ULong number;
  long own;

  progress.reason = TOOL_SPENT;
  VG_(get_shadow_regs_area)
  (tid, (UChar*)&number, 0, offsetof(VexGuestAMD64State, guest_RAX), sizeof(number));
  if (reason == TOOL_AT_SYSTEM_CALL && number < TOOL_SYSTEM_CALLS && !is_watched[number]) {
    real_client_syscall(tid, trc);
    return;
  }
  grow_stack(tid);
  own = CALL(__NR_gettid);
  if (turn == own && !has_command) {
    send_stop(tid, reason);
  }
  obey(tid, trc, own);
}

/* NOLINTEND(performance-no-int-to-ptr) */
