/* The system calls on an event. All tasks share one table of file descriptors. */
#include <linux/anon_inodes.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/perf_event.h>
#include <linux/poll.h>
#include <linux/sched/task_stack.h>
#include <linux/task_work.h>

#include "services.h"

#define MAX_DESCRIPTORS 4096

static struct file* descriptors[MAX_DESCRIPTORS];
static DECLARE_BITMAP(used_descriptors, MAX_DESCRIPTORS);
static unsigned int files_and_descriptors;

long __x64_sys_perf_event_open(const struct pt_regs* regs);

bool has_open_files(void) {
  return files_and_descriptors != 0;
}

int get_unused_fd_flags(unsigned int flags) {
  const unsigned int fd = find_first_zero_bit(used_descriptors, MAX_DESCRIPTORS);

  if (fd == MAX_DESCRIPTORS) {
    return -EMFILE;
  }
  if (should_fail(PMUSIM_ALLOCATION)) {
    return -ENOMEM;
  }
  __set_bit(fd, used_descriptors);
  files_and_descriptors++;
  return fd;
}

void put_unused_fd(unsigned int fd) {
  __clear_bit(fd, used_descriptors);
  files_and_descriptors--;
}

void fd_install(unsigned int fd, struct file* file) {
  descriptors[fd] = file;
}

static int wake_reader(struct wait_queue_entry* reader, unsigned int mode, int flags, void* key) {
  return host(PMUSIM_READER_WOKEN, (long)reader->private, 0);
}

/* This is the last thing in perf_event_open() that can fail. It has yet to start the event. */
struct file* anon_inode_getfile(const char* name, const struct file_operations* operations,
                                void* private_data, int flags) {
  struct perf_event* event = private_data;
  struct open_file* open;

  if (should_fail(PMUSIM_ALLOCATION)) {
    return ERR_PTR(-ENOMEM);
  }
  open = pmusim_alloc(sizeof(*open), __alignof__(*open));
  files_and_descriptors++;
  open->reader = (struct wait_queue_entry){.private = event, .func = wake_reader};
  list_add(&open->reader.entry, &event->waitq.head);
  set_lock_class(&open->inode.i_rwsem.wait_lock, "i_rwsem");
  open->file.f_inode = &open->inode;
  open->file.f_op = operations;
  open->file.private_data = private_data;
  open->references = 1;
  pmusim_host_call(PMUSIM_EVENT_CREATED, (long)event, (long)&event->count,
                   (long)&event->hw.prev_count, (long)&event->lost_samples);
  return &open->file;
}

struct file* fget(unsigned int fd) {
  struct file* file = fd < MAX_DESCRIPTORS ? descriptors[fd] : NULL;

  if (file) {
    open_file_of(file)->references++;
  }
  return file;
}

ANY_PROTOTYPE(unsigned long, fdget, unsigned int fd) {
  struct file* file = fget(fd);

  return file ? (unsigned long)file | FDPUT_FPUT : 0;
}

static void release_file(struct callback_head* work) {
  struct file* file = &container_of(work, struct open_file, release)->file;

  /* Another CPU may have mapped it while it was being closed. */
  unmap_file(open_file_of(file), NULL);
  list_del(&open_file_of(file)->reader.entry);
  if (open_file_of(file)->listener.fa_file) {
    file->f_op->fasync(-1, file, 0);
  }
  file->f_op->release(NULL, file);
  files_and_descriptors--;
  pmusim_free(file);
}

/* The release waits for the return to user mode, so a caller may hold locks that it needs. */
void fput(struct file* file) {
  struct open_file* open = open_file_of(file);

  if (--open->references == 0) {
    init_task_work(&open->release, release_file);
    task_work_add(current, &open->release, TWA_RESUME);
  }
}

int fasync_helper(int fd, struct file* file, int on, struct fasync_struct** listeners) {
  open_file_of(file)->listener.fa_file = on ? file : NULL;
  *listeners = on ? &open_file_of(file)->listener : NULL;
  return 0;
}

void kill_fasync(struct fasync_struct** listeners, int signal, int code) {
  if (*listeners) {
    check_not_in_nmi("kill_fasync()");
    host(PMUSIM_SIGIO, (long)(*listeners)->fa_file->private_data, code);
  }
}

void for_each_mapped_file(void (*visit)(struct open_file* open, struct mm_struct* mm),
                          struct mm_struct* mm) {
  unsigned int fd;

  for_each_set_bit(fd, used_descriptors, MAX_DESCRIPTORS) {
    struct file* file = descriptors[fd];

    if (file && open_file_of(file)->mappings) {
      visit(open_file_of(fget(fd)), mm);
      fput(file);
    }
  }
}

/* The folder has a descriptor for the length of the call. */
long open_for_folder(void* attributes, struct dentry* folder, long cpu, long group_fd) {
  const int fd = get_unused_fd_flags(0);
  const struct pt_regs regs = {
      .di = (long)attributes, .si = fd, .dx = cpu, .r10 = group_fd, .r8 = PERF_FLAG_PID_CGROUP};
  struct open_file* open;
  long result;

  if (fd < 0) {
    return return_to_user(fd);
  }
  open = pmusim_alloc(sizeof(*open), __alignof__(*open));
  open->references = 1;
  *(struct path*)&open->file.f_path = (struct path){.dentry = folder};
  fd_install(fd, &open->file);
  result = __x64_sys_perf_event_open(&regs);
  descriptors[fd] = NULL;
  put_unused_fd(fd);
  pmusim_free(open);
  return return_to_user(result);
}

long pmusim_open(void* attributes, long pid, long cpu, long group_fd) {
  const struct pt_regs regs = {.di = (long)attributes, .si = pid, .dx = cpu, .r10 = group_fd};

  return return_to_user(__x64_sys_perf_event_open(&regs));
}

long finish_call(struct file* file, long result) {
  if (file) {
    fput(file);
  }
  return return_to_user(file ? result : -EBADF);
}

long pmusim_read(long fd, void* buffer, unsigned long size) {
  struct file* file = fget(fd);

  return finish_call(file, file ? file->f_op->read(file, buffer, size, &file->f_pos) : 0);
}

long pmusim_ioctl(long fd, unsigned long request, unsigned long argument) {
  struct file* file = fget(fd);

  return finish_call(file, file ? file->f_op->unlocked_ioctl(file, request, argument) : 0);
}

static void note_queue(struct file* file, wait_queue_head_t* queue, poll_table* table) {
  if (queue == &((struct perf_event*)file->private_data)->waitq) {
    table->_qproc = NULL;
  }
}

long pmusim_poll(long fd) {
  struct file* file = fget(fd);
  poll_table table = {._qproc = note_queue, ._key = ~(__poll_t)0};
  const __poll_t result = file ? file->f_op->poll(file, &table) : 0;

  if (file && !result && table._qproc) {
    report(PMUSIM_WARNING, "poll() would sleep without joining its event's wait queue");
  }
  return finish_call(file, result);
}

long pmusim_fasync(long fd, long on) {
  struct file* file = fget(fd);

  return finish_call(file, file ? file->f_op->fasync(fd, file, on) : 0);
}

long pmusim_close(long fd) {
  struct file* file = fget(fd);

  if (file) {
    descriptors[fd] = NULL;
    put_unused_fd(fd);
    unmap_file(open_file_of(file), NULL);
    fput(file);
  }
  return finish_call(file, 0);
}
