/* Two users: root, who may do anything, and one without privileges. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/ptrace.h>
#include <linux/sched/signal.h>
#include <linux/sched/user.h>
#include <linux/sizes.h>

#include "services.h"

#define UNUSED_USER \
  { .__count = REFCOUNT_INIT(1) }

static struct user_struct users[] = {UNUSED_USER, UNUSED_USER};
struct cred root_credentials = {.user = &users[0]};
static struct cred plain_credentials = {.user = &users[1]};

long pmusim_setuid(void) {
  current->cred = current->real_cred = &plain_credentials;
  /* The kernel's own default. */
  current->signal->rlim[RLIMIT_MEMLOCK].rlim_cur = SZ_8M;
  return return_to_user(0);
}

bool capable(int capability) {
  return current->cred == &root_credentials;
}

bool ns_capable(struct user_namespace* namespace, int capability) {
  return capable(capability);
}

bool has_capability_noaudit(struct task_struct* task, int capability) {
  return task->cred == &root_credentials;
}

bool ptrace_may_access(struct task_struct* task, unsigned int mode) {
  return task->cred == current->cred || capable(CAP_SYS_PTRACE);
}

void free_uid(struct user_struct* user) {
  refcount_dec(&user->__count);
}

bool do_users_have_charges(void) {
  static const struct user_struct unused[] = {UNUSED_USER, UNUSED_USER};

  /* The charge has other names in other kernels. Both are static, so their padding is zero. */
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison) */
  return memcmp(users, unused, sizeof(unused)) != 0;
}
