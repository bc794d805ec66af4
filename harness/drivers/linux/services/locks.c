/* Locks that exclude. One CPU runs at a time, so taking one is a test and a store. */
#include <linux/cpu.h>
#include <linux/mutex.h>
#include <linux/percpu-rwsem.h>
#include <linux/rwsem.h>
#include <linux/spinlock.h>
#include <linux/wait_bit.h>

#include "services.h"

/* The kernel's own assertions look for a writer in this bit. */
#define WRITER 1L
#define READER 0x100L

static unsigned int waiting_cpus;

void wait_for_other_cpus(const char* what) {
  waiting_cpus++;
  host(PMUSIM_WAIT, (long)what, 0);
  waiting_cpus--;
}

void wake_waiting_cpus(void) {
  if (waiting_cpus) {
    host(PMUSIM_WAKE, 0, 0);
  }
}

/* The lower half of a spinlock's word names its holder, and the upper half its class. */
static u16* holder_of(const raw_spinlock_t* lock) {
  return (u16*)&lock->raw_lock;
}

static int this_holder(void) {
  return 1 + smp_processor_id();
}

bool is_spinlock_held_here(const raw_spinlock_t* lock) {
  return *holder_of(lock) == this_holder();
}

static void acquire_spinlock(raw_spinlock_t* lock, enum acquisition how) {
  preempt_count_inc();
  WAIT_UNTIL(!READ_ONCE(*holder_of(lock)), is_spinlock_held_here(lock)
                                               ? "a spinlock that this CPU holds already"
                                               : "a spinlock that another CPU holds");
  *holder_of(lock) = this_holder();
  note_acquisition(lock, lock, how);
}

static void release_spinlock(raw_spinlock_t* lock, bool enable_interrupts) {
  if (!is_spinlock_held_here(lock)) {
    report(PMUSIM_WARNING, "unlock of a spinlock that this CPU does not hold");
  }
  *holder_of(lock) = 0;
  note_release(lock);
  if (enable_interrupts) {
    local_irq_enable();
    note_interrupts_enabled();
  }
  preempt_count_dec();
  wake_waiting_cpus();
}

/* Each acquisition starts with a point, so that there is a window between any two of them. */
void _raw_spin_lock(raw_spinlock_t* lock) {
  pmusim_point();
  acquire_spinlock(lock, LOCK_SPINS);
}

unsigned long _raw_spin_lock_irqsave(raw_spinlock_t* lock) {
  unsigned long flags;

  pmusim_point();
  local_irq_save(flags);
  acquire_spinlock(lock, LOCK_SPINS);
  return flags;
}

void _raw_spin_lock_irq(raw_spinlock_t* lock) {
  _raw_spin_lock_irqsave(lock);
}

void _raw_spin_lock_bh(raw_spinlock_t* lock) {
  pmusim_point();
  local_bh_disable();
  acquire_spinlock(lock, LOCK_SPINS);
}

int _raw_spin_trylock(raw_spinlock_t* lock) {
  pmusim_point();
  if (*holder_of(lock)) {
    return 0;
  }
  acquire_spinlock(lock, LOCK_WAS_TRIED);
  return 1;
}

void _raw_spin_unlock(raw_spinlock_t* lock) {
  release_spinlock(lock, false);
}

void _raw_spin_unlock_irq(raw_spinlock_t* lock) {
  release_spinlock(lock, true);
}

void _raw_spin_unlock_irqrestore(raw_spinlock_t* lock, unsigned long flags) {
  release_spinlock(lock, !arch_irqs_disabled_flags(flags));
}

void _raw_spin_unlock_bh(raw_spinlock_t* lock) {
  release_spinlock(lock, false);
  local_bh_enable();
}

/* No softirq is ever pending: RCU's callbacks wait for the return to user mode. */
void __local_bh_enable_ip(unsigned long ip, unsigned int count) {
  preempt_count_sub(count);
  wake_waiting_cpus();
}

void mutex_init_generic(struct mutex* lock) {
  atomic_long_set(&lock->owner, 0);
  raw_spin_lock_init(&lock->wait_lock);
}

bool mutex_is_locked(struct mutex* lock) {
  return atomic_long_read(&lock->owner) != 0;
}

static bool take_mutex(struct mutex* lock, enum acquisition how) {
  if (atomic_long_cmpxchg(&lock->owner, 0, (long)current) != 0) {
    return false;
  }
  note_acquisition(&lock->wait_lock, lock, how);
  return true;
}

int mutex_trylock(struct mutex* lock) {
  return take_mutex(lock, LOCK_WAS_TRIED);
}

void mutex_lock(struct mutex* lock) {
  pmusim_point();
  check_may_sleep("mutex_lock()");
  WAIT_UNTIL(take_mutex(lock, LOCK_SLEEPS), atomic_long_read(&lock->owner) == (long)current
                                                ? "a mutex that this task holds already"
                                                : "a mutex that another task holds");
}

/* No signal ever arrives. */
int mutex_lock_interruptible(struct mutex* lock) {
  mutex_lock(lock);
  return 0;
}

int mutex_lock_killable(struct mutex* lock) {
  return mutex_lock_interruptible(lock);
}

void mutex_unlock(struct mutex* lock) {
  if (atomic_long_xchg(&lock->owner, 0) != (long)current) {
    report(PMUSIM_WARNING, "unlock of a mutex that this task does not hold");
  }
  note_release(&lock->wait_lock);
  wake_waiting_cpus();
}

int atomic_dec_and_mutex_lock(atomic_t* count, struct mutex* lock) {
  if (atomic_read(count) == 1) {
    mutex_lock(lock);
    if (atomic_dec_and_test(count)) {
      return 1;
    }
    mutex_unlock(lock);
  } else {
    atomic_dec(count);
  }
  return 0;
}

bool is_rwsem_held(const struct rw_semaphore* semaphore, bool by_writer) {
  return atomic_long_read(&semaphore->count) & (by_writer ? WRITER : ~0L);
}

void down_read(struct rw_semaphore* semaphore) {
  check_may_sleep("down_read()");
  WAIT_UNTIL(!(atomic_long_read(&semaphore->count) & WRITER), "a semaphore's writer");
  atomic_long_add(READER, &semaphore->count);
  note_acquisition(&semaphore->wait_lock, semaphore, LOCK_SLEEPS);
}

int down_read_interruptible(struct rw_semaphore* semaphore) {
  down_read(semaphore);
  return 0;
}

static void release_semaphore(struct rw_semaphore* semaphore, long holder) {
  if (atomic_long_sub_return(holder, &semaphore->count) < 0) {
    report(PMUSIM_WARNING, "unlock of a semaphore that nobody holds");
  }
  note_release(&semaphore->wait_lock);
  wake_waiting_cpus();
}

void up_read(struct rw_semaphore* semaphore) {
  release_semaphore(semaphore, READER);
}

void down_write(struct rw_semaphore* semaphore) {
  check_may_sleep("down_write()");
  WAIT_UNTIL(atomic_long_cmpxchg(&semaphore->count, 0, WRITER) == 0, "a semaphore's holders");
  note_acquisition(&semaphore->wait_lock, semaphore, LOCK_SLEEPS);
}

void up_write(struct rw_semaphore* semaphore) {
  release_semaphore(semaphore, WRITER);
}

static unsigned int percpu_readers(struct percpu_rw_semaphore* semaphore) {
  unsigned int readers = 0;

  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    readers += per_cpu(*semaphore->read_count, cpu);
  }
  return readers;
}

/* Readers are inline, and come to the two slow paths below while gp_state is set. */
void percpu_down_write(struct percpu_rw_semaphore* semaphore) {
  WAIT_UNTIL(!semaphore->rss.gp_state, "a per-CPU semaphore's writer");
  semaphore->rss.gp_state = 1;
  atomic_set(&semaphore->block, 1);
  synchronize_rcu();
  WAIT_UNTIL(percpu_readers(semaphore) == 0, "a per-CPU semaphore's readers");
}

void percpu_up_write(struct percpu_rw_semaphore* semaphore) {
  semaphore->rss.gp_state = 0;
  atomic_set(&semaphore->block, 0);
  wake_waiting_cpus();
}

bool percpu_is_read_locked(struct percpu_rw_semaphore* semaphore) {
  return percpu_readers(semaphore) != 0;
}

ANY_PROTOTYPE(bool, __percpu_down_read, struct percpu_rw_semaphore* semaphore, bool try) {
  if (try && semaphore->rss.gp_state) {
    return false;
  }
  preempt_count_dec();
  WAIT_UNTIL(!semaphore->rss.gp_state, "a per-CPU semaphore's writer");
  preempt_count_inc();
  this_cpu_inc(*semaphore->read_count);
  return true;
}

void __percpu_up_read(struct percpu_rw_semaphore* semaphore) {
  this_cpu_dec(*semaphore->read_count);
  wake_waiting_cpus();
}

void __init_waitqueue_head(struct wait_queue_head* queue, const char* name,
                           struct lock_class_key* key) {
  spin_lock_init(&queue->lock);
  set_lock_class(&queue->lock.rlock, name);
  INIT_LIST_HEAD(&queue->head);
}

ANY_PROTOTYPE(int, __wake_up, struct wait_queue_head* queue) {
  struct wait_queue_entry* waiter;

  check_not_in_nmi("wake_up()");
  list_for_each_entry(waiter, &queue->head, entry) {
    waiter->func(waiter, TASK_NORMAL, 0, NULL);
  }
  return 0;
}

int rcuwait_wake_up(struct rcuwait* waiter) {
  wake_waiting_cpus();
  return 0;
}

void wake_up_var(void* variable) {
  wake_waiting_cpus();
}
