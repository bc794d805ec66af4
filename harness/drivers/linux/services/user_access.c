/* User memory. System call buffers are ordinary memory. The host has all the rest. */
#include <asm/tlbflush.h>
#include <asm/unwind.h>
#include <linux/mm.h>
#include <linux/uaccess.h>

#include "services.h"

static bool is_mapped(const void __user* start, unsigned long size) {
  return virt_addr_valid(start) && virt_addr_valid(start + size) && !should_fail(PMUSIM_USER_COPY);
}

/* Any access to user memory may fault, and the fault may wait for the address space's lock. */
static bool is_mapped_or_faults(const void __user* start, unsigned long size) {
  if (!pagefault_disabled()) {
    check_may_sleep("a copy to or from user memory");
    note_possible_acquisition(&current->mm->mmap_lock);
  }
  return is_mapped(start, size);
}

unsigned long _copy_from_user(void* to, const void __user* from, unsigned long size) {
  if (!is_mapped_or_faults(from, size)) {
    return size;
  }
  memcpy(to, from, size);
  return 0;
}

unsigned long _copy_to_user(void __user* to, const void* from, unsigned long size) {
  if (!is_mapped_or_faults(to, size)) {
    return size;
  }
  memcpy(to, from, size);
  return 0;
}

unsigned long copy_from_user_nmi(void* to, const void __user* from, unsigned long size) {
  if (runs_a_program(current) || !virt_addr_valid(from)) {
    return size - pmusim_host_call(PMUSIM_READ_USER, (long)from, (long)to, size, current->pid);
  }
  if (!is_mapped(from, size)) {
    return size;
  }
  memcpy(to, from, size);
  return 0;
}

int check_zeroed_user(const void __user* from, size_t size) {
  return is_mapped_or_faults(from, size) ? !memchr_inv(from, 0, size) : -EFAULT;
}

bool nmi_uaccess_okay(void) {
  return runs_a_program(current);
}

struct user_word {
  long error;
  unsigned long value;
};

static __used struct user_word get_user_word(const void __user* from) {
  struct user_word word = {};

  word.error = copy_from_user_nmi(&word.value, from, sizeof(word.value)) ? -EFAULT : 0;
  return word;
}

/* The address is in rax, and the results are in rax and rdx. All else is kept. */
#define KEPT "rcx, rsi, rdi, r8, r9, r10, r11"
#define KEPT_IN_REVERSE "r11, r10, r9, r8, rdi, rsi, rcx"
ASSEMBLY_FUNCTION("__get_user_nocheck_8",
                  FOR_EACH(KEPT,
                           "push") "mov %rax, %rdi\ncall get_user_word\n" FOR_EACH(KEPT_IN_REVERSE,
                                                                                   "pop") "ret");

int get_user_pages_fast_only(unsigned long start, int count, unsigned int flags,
                             struct page** pages) {
  return 0;
}

/* A call chain holds the interrupted instruction alone, so that no address of the image is in it.
 */
void __unwind_start(struct unwind_state* state, struct task_struct* task, struct pt_regs* regs,
                    unsigned long* first_frame) {
  memset(state, 0, sizeof(*state));
}

int kernel_text_address(unsigned long address) {
  return 0;
}
