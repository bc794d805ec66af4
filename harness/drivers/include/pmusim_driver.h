/*
 * The one interface between a driver and the machine. Freestanding: it includes nothing.
 *
 * The machine calls the entries below, each on a stack of its own. A driver reaches the hardware
 * with the real instructions (rdmsr, wrmsr, rdpmc, cpuid), and all else by pmusim_host_call().
 * Entries return a negative errno on failure.
 *
 * Linux's services define the entries themselves. A driver in C includes pmusim.h instead, whose
 * kit defines them in terms of a few optional functions.
 */
#ifndef PMUSIM_DRIVER_H
#define PMUSIM_DRIVER_H

/* The stack of a task that runs no real program. Each of its words holds its own address. */
#define PMUSIM_USER_STACK 0x7ffc00000f00UL
#define PMUSIM_USER_STACK_BYTES 256UL
/* What an interrupt finds in such a task's registers but sp and bp, plus their encoding. */
#define PMUSIM_USER_REGISTER 0x1100UL

enum pmusim_request {
  PMUSIM_LOG,                /* (text): goes into the trace, and takes no time */
  PMUSIM_REPORT,             /* (enum pmusim_problem, text) */
  PMUSIM_NOW,                /* () -> nanoseconds since power-on */
  PMUSIM_DELAY,              /* (nanoseconds): busy-waits, and takes interrupts meanwhile */
  PMUSIM_WAIT,               /* (text, what for): returns once another CPU has done something */
  PMUSIM_WAKE,               /* (): lets waiting CPUs look again */
  PMUSIM_RAISE_INTERRUPT,    /* (cpu): pmusim_interrupt() runs there as soon as it may */
  PMUSIM_SET_TIMER,          /* (cpu, nanoseconds since power-on, or -1 for never) */
  PMUSIM_RUN_ON,             /* (cpu, function, argument) -> its result; in task context there */
  PMUSIM_INTERRUPTS_ENABLED, /* (cpu) -> 0 or 1 */
  PMUSIM_READ_APIC,          /* (offset) -> value */
  PMUSIM_WRITE_APIC,         /* (offset, value) */
  PMUSIM_ALLOW_RDPMC,        /* (0 or 1): CR4.PCE */
  PMUSIM_CLAIM_OTHER_NMI,    /* () -> 1 if an `nmi: other` step has raised one; clears it */
  PMUSIM_EVENT_CREATED,      /* (event, &count, &raw value last applied, &lost samples), or 0s */
  PMUSIM_SAMPLE,             /* (event, ip): a sample that goes through no ring buffer */
  PMUSIM_BEGIN_ASIDE,        /* (): code takes no time and has no interrupt points, until... */
  PMUSIM_END_ASIDE,          /* (): ...this; they nest */
  PMUSIM_SEND_NMI,           /* (cpu): pmusim_nmi() runs there as soon as NMIs are not blocked */
  PMUSIM_SHOULD_FAIL,        /* (enum pmusim_fallible) -> 1 if a `fail` step has asked for it */
  PMUSIM_READER_WOKEN,       /* (event): whoever waits for its ring buffer is woken */
  PMUSIM_IGNORE_RACES,       /* (1 or -1): begins or ends code whose data races are meant */
  PMUSIM_NAME_OF,            /* (address, buffer, size): copies the name of a variable */
  PMUSIM_EVENT_INHERITED,    /* (a child task's new event, the opened one that it is a copy of) */
  PMUSIM_EVENTS_SWAPPED,     /* (): the two tasks of a switch have exchanged events */
  PMUSIM_SIGTRAP,            /* (pid, address, the event's type, its sig_data) */
  PMUSIM_SIGIO,              /* (event, si_code) */
  PMUSIM_READ_USER,          /* (address, buffer, size, pid) -> the bytes copied from a program */
  PMUSIM_IS_NESTED,          /* () -> 1 if this interrupt has come in driver code */
  PMUSIM_SHOULD_START,       /* (initcall) -> 0 if it is of a PMU that nothing will use */
  PMUSIM_DECODE,             /* (code, size, struct pmusim_instruction *) */
  PMUSIM_READ_IO,            /* (physical address, 4 or 8, value if it has no register) -> value */
  PMUSIM_WRITE_IO,           /* (physical address, 4 or 8, value) */
  PMUSIM_WRITE_DEBUG_REGISTER, /* (number, value) */
};

enum pmusim_fallible { PMUSIM_ALLOCATION, PMUSIM_MAPPING, PMUSIM_USER_COPY };

/* Bits that say where an interrupt has come from. */
enum pmusim_origin { PMUSIM_FROM_USER = 1, PMUSIM_FROM_GUEST = 2 };

enum pmusim_problem {
  PMUSIM_WARNING,
  PMUSIM_UNKNOWN_NMI,
  /* These two do not return. */
  PMUSIM_CRASH,
  PMUSIM_NOT_MODELLED,
};

struct pmusim_machine {
  unsigned long frequency_hz;
  unsigned int cpus;
  unsigned int threads_per_core;
  unsigned int threads_per_l3;
  unsigned int microcode;
  unsigned long l3_bytes;
  unsigned int threads_per_die;
  unsigned int dies_per_package;
  /* For Linux. */
  unsigned char has_fred;
  unsigned char uses_bts;
  unsigned char uses_breakpoints;
};

/* A program's general registers, in the order of their encodings: ax, cx, dx, bx, sp, bp... */
struct pmusim_registers {
  unsigned long general[16];
  unsigned long ip;
  unsigned long flags;
};

struct pmusim_instruction {
  unsigned char length; /* 0 if the bytes are no instruction */
  unsigned char opcode[2];
  unsigned char modrm;
  int immediate;
};

/* A range of a task's memory that has just been mapped. */
struct pmusim_region {
  unsigned long start, size, offset;
  unsigned long protection; /* as for mmap() */
  unsigned long is_shared;
  unsigned long device, inode; /* 0 if there is no file, so that `name` is one like [stack] */
  char name[4096];
};

/* What the checks take from a driver: which counter it means an event to have, and its excuses. */
struct pmusim_event_status {
  int cpu;                  /* where it is scheduled, or -1 */
  unsigned int counter_msr; /* 0 if it has no counter */
  unsigned long config;     /* the selector that it was given */
  unsigned char stopped;
  unsigned char throttled;
  unsigned char crowded_out; /* there are more events than counters */
  unsigned int turn_ms;      /* if so, the time between rotations; 0 if events take no turns */
  unsigned long id;          /* that its records bear, or 0 */
  int pid;                   /* of the task that has it now, or 0 */
  /* The period that the driver uses in place of a shorter one, or 0. */
  unsigned long raised_period;
};

/* An event as the scenario describes it. Names are cut short to fit. */
struct pmusim_request_to_open {
  char pmu[32];          /* "cpu" for every core PMU, else as written */
  char name[64];         /* the first term that has no value, such as "ex_ret_instr"; or empty */
  unsigned long config;  /* the select register's event, mask, edge and invert fields */
  unsigned long config1; /* for a second register, where the event has one */
  unsigned long period;  /* 0 for a counting event */
  long cpu;              /* or -1 for wherever its task runs */
  long pid;              /* or -1 for all tasks */
  unsigned char user;    /* whether it counts in that mode */
  unsigned char kernel;
  unsigned char precise; /* the number of p modifiers */
};

/* What a scenario's `options` can set. */
struct pmusim_option {
  const char* name;
  const char* values; /* words with a space between, the default first; or a number's default */
  const char* about;
  unsigned long value; /* set before the first call: the word's position from 0, or the number */
};

/* A register that the processor switches at each VM entry and exit. */
struct pmusim_switched_msr {
  unsigned long address, host, guest;
};

struct pmusim_mapping {
  unsigned long page_count;
  unsigned long* pages;
};

enum pmusim_settings { PMUSIM_SYSCTL, PMUSIM_SYSFS };

#define PMUSIM_SETTING_SIZE 4096

#ifndef __cplusplus

/* Space-separated names for a scenario's `needs`. */
extern const char pmusim_features[];

/* Optional. It ends with an entry that has no name. */
extern struct pmusim_option pmusim_options[];

/* These take no time and run no code under test. They may be called at any interrupt point. */
long pmusim_prepare(const struct pmusim_machine* description); /* the very first call */
long pmusim_percpu_offset(long cpu);                           /* the %gs base */
long pmusim_event_status(const void* event, struct pmusim_event_status* status);
long pmusim_preemptible(void);
long pmusim_invalid_opcode(unsigned long ip); /* reports it; returns if the code may go on */
/* For a #GP at ip: 0 if unguarded, else where to resume, plus 1 + the register for -EIO << 32. */
long pmusim_general_protection(unsigned long ip);

/* Task context. Tasks are named by their pids. */
long pmusim_create_task(long pid, long cpu); /* a CPU runs the first task created for it */
long pmusim_boot(void);                      /* on CPU 0; brings up the others */
long pmusim_set_online(long cpu, long online);
long pmusim_switch(long pid);
long pmusim_page_fault(unsigned long ip, long is_major);

long pmusim_open(void* attributes, long pid, long cpu, long group_fd); /* -> fd */
/* Takes the place of pmusim_open(). A read then gives the bare count, and no ring is mapped. */
long pmusim_open_plain(const struct pmusim_request_to_open* asked, long group_fd, long enabled);
long pmusim_recycle_rmid(long from_fd, long to_fd); /* optional; to_fd may be -1 */
long pmusim_read(long fd, void* buffer, unsigned long size);
long pmusim_ioctl(long fd, unsigned long request, unsigned long argument);
long pmusim_mmap(long fd, unsigned long pages); /* -> struct pmusim_mapping * */
long pmusim_close(long fd);                     /* unmaps it too */

/* Optional, and together: files, processes and cgroups. The caller is the task that is meant. */
long pmusim_prctl(long enable); /* switches all events that this task has opened */
/* Of this process's latest mapping of it. For a part, it only asks whether that would be allowed.
 */
long pmusim_munmap(long fd, long is_part);
long pmusim_keep_at_fork(long fd); /* MADV_DOFORK */
long pmusim_poll(long fd);         /* -> what poll() would give at once */
long pmusim_fasync(long fd, long on);
long pmusim_fork(long pid, long is_thread);
long pmusim_exec(void); /* unmaps all */
long pmusim_exit(void); /* likewise, in the last thread; a switch follows */
long pmusim_rename(const char* name, long is_exec);
long pmusim_map(const struct pmusim_region* region);
long pmusim_setuid(void); /* to a user with no privileges */
/* Cgroups are named by numbers, and the root is 0. */
long pmusim_mkdir(long cgroup, long parent, const char* path);
long pmusim_rmdir(long cgroup);
long pmusim_move(long pid, long cgroup);
long pmusim_open_in_cgroup(void* attributes, long cgroup, long cpu, long group_fd);

/* Optional, and together. A mediated guest is given the whole PMU. */
long pmusim_start_guest(long is_mediated);
long pmusim_stop_guest(long is_mediated);
long pmusim_enter_guest(long is_mediated, struct pmusim_switched_msr* msrs); /* -> how many */
long pmusim_exit_mediated_guest(void);

/* Optional. */
long pmusim_open_watchdog(void* attributes, long cpu); /* -> fd */
long pmusim_mmap_aux(long fd, unsigned long first_page, unsigned long pages);
long pmusim_debug_trap(unsigned long ip, long user, unsigned long dr6);

/* User mode: the documented loop on a mapped page. Returns 0 if read() has to be used instead. */
long pmusim_read_user_page(const void* page, unsigned long* count, long cpu_field, long cpu);

/* Buffers hold PMUSIM_SETTING_SIZE bytes. Reading and listing return the length. */
long pmusim_read_setting(long settings, const char* name, char* buffer);
long pmusim_write_setting(long settings, const char* name, char* text);
long pmusim_list_settings(long settings, char* buffer, unsigned long size); /* one a line */

/* Optional, and takes no time. The task runs a real program, which stands at these registers. */
long pmusim_set_registers(long pid, const struct pmusim_registers* registers);

/* Interrupt context. `ip` is where the CPU was; `user` has the bits of pmusim_origin. */
long pmusim_nmi(unsigned long ip, long user);
long pmusim_interrupt(unsigned long ip, long user);
long pmusim_timer(unsigned long ip, long user);
long pmusim_tick(unsigned long ip, long user);

#endif
#endif
