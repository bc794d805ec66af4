/*
 * What `pmusim exec` and its Valgrind tool say to each other, on one socket for each process. The
 * tool decides nothing: a thread runs until it stops, and then obeys commands until one lets it go
 * on. Freestanding: it includes nothing.
 */
#ifndef PMUSIM_TOOL_PROTOCOL_H
#define PMUSIM_TOOL_PROTOCOL_H

#define TOOL_MOST_BYTES 65536
#define TOOL_SYSTEM_CALLS 512
/*
 * Valgrind takes some codes for its own faults, the host lets no other process send any, and a
 * fault with an si_pid of 0 is fatal. So a signal travels with its real si_code in the lower half
 * of si_errno, under these marks.
 */
#define TOOL_DISGUISE 0x504c0000
#define TOOL_HAS_NO_PID 0x10000
#define TOOL_UNDISGUISE(info, pid)                                        \
  if (((info).si_errno & ~(TOOL_HAS_NO_PID | 0xffff)) == TOOL_DISGUISE) { \
    (pid) = ((info).si_errno & TOOL_HAS_NO_PID) != 0 ? 0 : (pid);         \
    (info).si_code = (short)(info).si_errno;                              \
    (info).si_errno = 0;                                                  \
  }

enum tool_care { TOOL_ROUGHLY, TOOL_EXACTLY, TOOL_WITH_BRANCHES };

/* With TOOL_WITH_BRANCHES, the bytes of a stop are those that were taken, the oldest first. */
struct tool_branch {
  unsigned long from, to;
  unsigned long kind; /* as in an architectural LBR */
};

enum tool_command {
  /* These take the registers, and are answered by a stop. */
  TOOL_RUN,  /* instructions, branches, enum tool_care, 1 to make the system call first */
  TOOL_CALL, /* makes the system call; a new process answers too, on a socket of its own */
  /* These are answered with a result in the first word. */
  TOOL_LOOK,     /* only asks for the registers */
  TOOL_WATCH,    /* a byte for each system call, which is 1 if the thread must stop at it */
  TOOL_RAW_CALL, /* number, six arguments, a bit for each that is an offset; bytes -> bytes */
  TOOL_READ,     /* address, size -> as many bytes as are mapped */
  TOOL_WRITE,    /* address; bytes -> 0, or -1 if they are not writable */
  TOOL_REGION,   /* address -> start, end, offset, protection, device, inode; name. Of the next. */
  TOOL_SIGNAL,   /* 1 to use this mask, mask -> a pending signal that acts, or 0; its flags */
  /* These are not answered. */
  TOOL_END_THREAD, /* another thread, which is to wait for commands */
  TOOL_ANSWER,     /* to a question: the registers that it sets, in the order of the manual */
};

/* Each has the registers, and in its first two words the instructions and branches retired. */
enum tool_stop {
  TOOL_SPENT,
  TOOL_AT_SYSTEM_CALL, /* which is not made yet, although the instruction is counted */
  TOOL_AT_RDPMC,       /* likewise */
  TOOL_KILLED,         /* by a signal */
  /* These are questions. Their counts are repeated by the next stop. */
  TOOL_ASKS_TIME,
  TOOL_ASKS_CPUID, /* then leaf, subleaf, and Valgrind's own four words */
  TOOL_RESULT,
};

struct tool_registers {
  unsigned long general[16]; /* in the order of their encodings */
  unsigned long ip;
  unsigned long flags;
  unsigned long retired_ip;
};

struct tool_message {
  long kind;
  long thread; /* the host's id */
  long words[8];
  struct tool_registers registers;
};

#endif
