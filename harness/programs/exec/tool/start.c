/* The tool's start, and what it changes in Valgrind itself. */
#include <pub_tool_basics.h>
/* The rest need the first. */
#include <pub_tool_clientstate.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>

#include "tool.h"

static const HChar* socket_path;
static const HChar* seed = "0";

/* The tool follows an exec by starting itself, so no Valgrind has to be installed. */
WRAPPER(HChar*, getenv, const HChar* name) {
  return VG_(strcmp)(name, "VALGRIND_LAUNCHER") == 0 ? "/proc/self/exe" : real_getenv(name);
}

/* Nothing here needs symbols, and reading them takes longer than most programs run. */
WRAPPER(ULong, di_notify_mmap, Addr address UNUSED, Bool allows_own_files UNUSED, Int fd UNUSED) {
  return 0;
}

WRAPPER(void, sigframe_create, ThreadId tid, Bool is_on_other_stack, Addr top,
        const vki_siginfo_t* info, const void* context, void* handler, UInt flags,
        const vki_sigset_t* mask, void* restorer) {
  vki_siginfo_t plain = *info;

  TOOL_UNDISGUISE(plain, plain._sifields._kill._pid);
  real_sigframe_create(tid, is_on_other_stack, top, &plain, context, handler, flags, mask,
                       restorer);
}

static Bool starts_with(const HChar* text, const HChar* start) {
  return VG_(strncmp)(text, start, VG_(strlen)(start)) == 0;
}

static Bool take_option(const HChar* argument) {
  const HChar** value = starts_with(argument, "--socket=") ? &socket_path
                        : starts_with(argument, "--seed=") ? &seed
                                                           : NULL;

  if (value) {
    *value = VG_(strchr)(argument, '=') + 1;
  }
  return value != NULL;
}

static void print_no_usage(void) {}

/* Valgrind's own library comes first in LD_PRELOAD. Returns false if nothing is left. */
static Bool without_valgrind(HChar* variable) {
  HChar* rest = VG_(strchr)(variable, ':');

  if (!starts_with(variable, "LD_PRELOAD=")) {
    return !starts_with(variable, "VALGRIND_LIB=");
  }
  if (rest) {
    VG_(memmove)(VG_(strchr)(variable, '=') + 1, rest + 1, VG_(strlen)(rest));
  }
  return rest && *(VG_(strchr)(variable, '=') + 1);
}

/* The program gets its own environment back, and random bytes that the seed decides. */
static void mend_first_stack(void) {
  enum { kRandomEntry = 25, kRandomBytes = 16 };
  HChar** to = VG_(client_envp);
  HChar** from = to;
  UInt state = VG_(strtoull10)(seed, NULL);

  for (; *from; from++) {
    if (without_valgrind(*from)) {
      *to++ = *from;
    }
  }
  *to++ = *from++;
  /* The auxiliary vector follows, in pairs. */
  do {
    for (int i = 0; (UWord)from[0] == kRandomEntry && i < kRandomBytes; i++) {
      from[1][i] = (HChar)(VG_(random)(&state) >> 16);
    }
    *to++ = *from++;
    *to++ = *from++;
  } while (to[-2]);
}

static void start(void) {
  /* A block is then a run of instructions that ends at the first branch. */
  VG_(clo_vex_control).guest_chase = False;
  VG_(clo_vex_control).iropt_unroll_thresh = 0;
  mend_first_stack();
  connect_to(socket_path);
}

/* Only a signal ends a process in Valgrind's own way. */
static void end(Int status UNUSED) {
  tell_of_death();
}

static void prepare(void) {
  VG_(details_name)("pmusim");
  VG_(details_description)("runs a program on a simulated machine");
  VG_(details_copyright_author)("");
  VG_(details_bug_reports_to)("the pmusim maintainers");
  VG_(basic_tool_funcs)(start, instrument, end);
  VG_(needs_command_line_options)(take_option, print_no_usage, print_no_usage);
}

VG_DETERMINE_INTERFACE_VERSION(prepare)
