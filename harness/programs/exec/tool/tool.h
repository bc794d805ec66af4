/* What the parts of the tool share. */
#ifndef PMUSIM_TOOL_H
#define PMUSIM_TOOL_H

#include <pub_tool_basics.h>
/* The rest need the first. */
#include <libvex_guest_amd64.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vki.h>

#include "protocol.h"

/* For the parameters of Valgrind's callbacks. */
#define UNUSED __attribute__((unused))

/* The linker sends Valgrind's own calls of such a function here. */
#define WRAPPER(type, name, ...)                                     \
  type real_##name(__VA_ARGS__) __asm__("__real_vgPlain_" #name);    \
  type wrapped_##name(__VA_ARGS__) __asm__("__wrap_vgPlain_" #name); \
  type wrapped_##name(__VA_ARGS__)

/* Only one thread of a process runs at a time, so these are the running one's. */
struct progress {
  Long instructions; /* that may yet retire; it can overshoot */
  Long branches;
  ULong retired_ip; /* only kept once it stops exactly */
  ULong reason;     /* for the next stop: an enum tool_stop */
};

/* counting.c */
extern struct progress progress;
extern struct tool_branch taken[TOOL_MOST_BYTES / sizeof(struct tool_branch)];
extern UInt taken_count;
void take_care_from_now_on(enum tool_care wanted);
IRSB* instrument(VgCallbackClosure* closure, IRSB* block, const VexGuestLayout* layout,
                 const VexGuestExtents* extents, const VexArchInfo* host, IRType guest_word,
                 IRType host_word);

/* serving.c */
void connect_to(const HChar* path);
const long* ask(enum tool_stop question, const long details[6]);
void tell_of_death(void);

#endif
