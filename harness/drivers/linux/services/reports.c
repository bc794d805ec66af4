/* printk, WARN, BUG and faults: everything that the kernel has to say. */
#include <linux/bitfield.h>
#include <linux/bug.h>
#include <linux/panic.h>
#include <linux/printk.h>
#include <linux/ratelimit.h>
#include <linux/uaccess.h>

#include "services.h"

#define TEXT_SIZE 512

extern struct bug_entry __start___bug_table[], __stop___bug_table[];
extern struct exception_table_entry __start___ex_table[], __stop___ex_table[];

/* The message of a WARN() that has yet to reach its trap. */
static DEFINE_PER_CPU(char[TEXT_SIZE], warning_text);

static void* target_of(const int* displacement) {
  return (char*)displacement + *displacement;
}

static void report_arguments(enum pmusim_problem problem, const char* format, va_list arguments) {
  char text[TEXT_SIZE];

  vsnprintf(text, sizeof(text), format, arguments);
  host(PMUSIM_REPORT, problem, (long)text);
}

void report(enum pmusim_problem problem, const char* format, ...) {
  va_list arguments;

  va_start(arguments, format);
  report_arguments(problem, format, arguments);
  va_end(arguments);
}

void not_modelled(const char* name) {
  report(PMUSIM_NOT_MODELLED, "%s", name);
  __builtin_unreachable();
}

int _printk(const char* format, ...) {
  char text[TEXT_SIZE];
  va_list arguments;
  int length;

  va_start(arguments, format);
  length = vscnprintf(text, sizeof(text), format, arguments);
  va_end(arguments);
  host(PMUSIM_LOG, (long)printk_skip_headers(text), 0);
  return length;
}

ANY_PROTOTYPE(void, pmusim_trace_printk, const char* function, const char* format, ...) {
  struct va_format message = {.fmt = format};
  va_list arguments;

  va_start(arguments, format);
  message.va = &arguments;
  _printk("%s: %pV", function, &message);
  va_end(arguments);
}

void dump_stack(void) {
  _printk("dump_stack() in %s\n", in_nmi() ? "an NMI" : in_task() ? "a task" : "an interrupt");
}

/* A trace has room for every message. */
int ___ratelimit(struct ratelimit_state* state, const char* function) {
  return 1;
}

void panic(const char* format, ...) {
  va_list arguments;

  va_start(arguments, format);
  report_arguments(PMUSIM_CRASH, format, arguments);
  __builtin_unreachable();
}

ANY_PROTOTYPE(void, nmi_panic, struct pt_regs* regs, const char* format) {
  panic("%s", format);
}

static void report_bug_entry_text(struct bug_entry* bug, const char* text) {
  const bool is_warning = bug->flags & BUGFLAG_WARNING;

  if (bug->flags & BUGFLAG_DONE) {
    return;
  }
  if (bug->flags & BUGFLAG_ONCE) {
    bug->flags |= BUGFLAG_DONE;
  }
  report(is_warning ? PMUSIM_WARNING : PMUSIM_CRASH, "%s at %s:%u%s%s",
         is_warning ? "WARNING" : "BUG", (char*)target_of(&bug->file_disp), bug->line,
         *text ? ": " : "", text);
}

ANY_PROTOTYPE(void, __warn_printk, const char* format, ...) {
  va_list arguments;

  va_start(arguments, format);
  vsnprintf(*this_cpu_ptr(&warning_text), TEXT_SIZE, format, arguments);
  va_end(arguments);
}

long pmusim_invalid_opcode(unsigned long ip) {
  char* pending = *this_cpu_ptr(&warning_text);
  char text[TEXT_SIZE];

  /* The machine does not resume this entry after a report. */
  strscpy(text, pending, sizeof(text));
  *pending = '\0';
  for (struct bug_entry* bug = __start___bug_table; bug < __stop___bug_table; bug++) {
    if (target_of(&bug->bug_addr_disp) == (void*)ip) {
      report_bug_entry_text(bug, text);
      return 0;
    }
  }
  panic("invalid opcode");
}

void __WARN_trap(struct bug_entry* bug, ...) {
  char text[TEXT_SIZE];
  va_list arguments;

  va_start(arguments, bug);
  vsnprintf(text, sizeof(text), format_of_bug(bug), arguments);
  va_end(arguments);
  report_bug_entry_text(bug, text);
}

DEFINE_STATIC_CALL(WARN_trap, __WARN_trap);

long pmusim_general_protection(unsigned long ip) {
  for (struct exception_table_entry* entry = __start___ex_table; entry < __stop___ex_table;
       entry++) {
    const int type = FIELD_GET(EX_DATA_TYPE_MASK, entry->data);

    if (target_of(&entry->insn) == (void*)ip &&
        (type == EX_TYPE_WRMSR_SAFE || type == EX_TYPE_RDMSR_SAFE)) {
      return (long)target_of(&entry->fixup) | (1L + FIELD_GET(EX_DATA_REG_MASK, entry->data)) << 32;
    }
  }
  return 0;
}
