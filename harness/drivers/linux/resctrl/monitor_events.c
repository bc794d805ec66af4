/*
 * Events, made of what a user-space tool would do with the mounted files. A task or a CPU has one
 * RMID at a time, so all its events share one monitoring group, which it is in while any is on.
 */
#include <linux/perf_event.h>
#include <linux/resctrl.h>
#include <linux/slab.h>

#include "mounted_files.h"

#define PATH_SIZE 96

struct group {
  struct list_head link;
  struct mutex lock; /* also of its events */
  long pid, cpu;     /* one of them is -1 */
  char name[24];
  unsigned int open_events, events_on;
  unsigned long turns; /* how often one of its events has gone on or off since it was made */
};

struct event {
  struct list_head link;
  struct group* group;
  long fd;
  const char* file;
  bool is_level, is_on;
  unsigned long turns_at_stop;
  u64 count;
  u64 ignored;  /* what the files gained while it was off and another event was on */
  u64 values[]; /* the last number in each domain's file */
};

/* By the event's number in QM_EVTSEL, less one. */
static const char* const files[] = {"llc_occupancy", "mbm_total_bytes", "mbm_local_bytes"};

static LIST_HEAD(groups);
static LIST_HEAD(events);
static long next_fd;

static unsigned int domain_count(void) {
  return DIV_ROUND_UP(machine.cpus, machine.threads_per_l3);
}

/* A domain with no CPU online has no folder, and keeps its last value. */
static long read_domain(struct event* event, unsigned int domain) {
  char path[PATH_SIZE], text[32];
  long length;

  snprintf(path, sizeof(path), "mon_groups/%s/mon_data/mon_L3_%02u/%s", event->group->name, domain,
           event->file);
  length = read_text(path, text, sizeof(text));
  if (length < 0) {
    return length == -ENOENT ? 0 : length;
  }
  if (kstrtou64(text, 10, &event->values[domain]) == 0) {
    return 0;
  }
  return str_has_prefix(text, "Unavailable") ? -EINVAL : -EIO;
}

static long read_domains(struct event* event) {
  long result = 0;

  for (unsigned int domain = 0; domain < domain_count(); domain++) {
    result = read_domain(event, domain) ?: result;
  }
  return result;
}

static u64 sum_of(const struct event* event) {
  u64 sum = 0;

  for (unsigned int domain = 0; domain < domain_count(); domain++) {
    sum += event->values[domain];
  }
  return sum;
}

/* A counter that has restarted is unavailable just once. */
static u64 latest_sum(struct event* event) {
  if (read_domains(event)) {
    read_domains(event);
  }
  return sum_of(event);
}

static long set_membership(const struct group* group, bool is_member) {
  char path[PATH_SIZE], text[24] = "\n";

  if (is_member || group->pid >= 0) {
    snprintf(text, sizeof(text), "%ld\n", max(group->pid, group->cpu));
  }
  snprintf(path, sizeof(path), "mon_groups/%s/%s", group->name,
           group->pid >= 0 ? "tasks" : "cpus_list");
  /* A task leaves a group by joining the default one. */
  return min(0L, write_text(is_member || group->pid < 0 ? path : "tasks", text));
}

static long turn_on(struct event* event) {
  struct group* group = event->group;
  long error = 0;

  if (!event->is_level && (group->events_on || group->turns != event->turns_at_stop)) {
    event->ignored = latest_sum(event) - event->count;
  }
  if (!group->events_on) {
    error = set_membership(group, true);
  }
  if (!error) {
    event->is_on = true;
    group->events_on++;
    group->turns++;
  }
  return error;
}

static long turn_off(struct event* event) {
  struct group* group = event->group;
  const long error = --group->events_on ? 0 : set_membership(group, false);

  event->is_on = false;
  event->turns_at_stop = ++group->turns;
  event->count = latest_sum(event) - event->ignored;
  return error;
}

static struct group* group_for(long pid, long cpu) {
  struct group* group;

  list_for_each_entry(group, &groups, link) {
    if (group->pid == pid && group->cpu == cpu) {
      return group;
    }
  }
  group = kzalloc(sizeof(*group), GFP_KERNEL);
  group->pid = pid;
  group->cpu = cpu;
  snprintf(group->name, sizeof(group->name), "%s-%ld", pid >= 0 ? "task" : "cpu", max(pid, cpu));
  list_add_tail(&group->link, &groups);
  return group;
}

static long add_event(struct group* group, unsigned long number) {
  const long error = group->open_events ? 0 : make_folder("mon_groups", group->name);
  struct event* event;

  if (error) {
    return error;
  }
  group->open_events++;
  event = kzalloc(struct_size(event, values, domain_count()), GFP_KERNEL);
  event->group = group;
  event->fd = next_fd++;
  event->file = files[number - 1];
  event->is_level = number == 1;
  list_add_tail(&event->link, &events);
  pmusim_host_call(PMUSIM_EVENT_CREATED, (long)event, (long)&event->count, 0, 0);
  return event->fd;
}

/* Only a member of a perf group is opened enabled. */
long pmusim_open_plain(const struct pmusim_request_to_open* asked, long group_fd, long enabled) {
  struct group* group = group_for(asked->pid, asked->cpu);
  long result;

  if (strcmp(asked->pmu, "resctrl") != 0 || asked->config - 1 >= ARRAY_SIZE(files)) {
    return -ENOENT;
  }
  if (group_fd >= 0) {
    return -EINVAL;
  }
  if (!resctrl_is_mon_event_enabled(asked->config)) {
    return -ENODEV;
  }
  mutex_lock(&group->lock);
  result = add_event(group, asked->config);
  mutex_unlock(&group->lock);
  return return_to_user(result);
}

static struct event* find_event(long fd) {
  struct event* event;

  list_for_each_entry(event, &events, link) {
    if (event->fd == fd) {
      return event;
    }
  }
  return NULL;
}

static long act_on(long fd, long (*act)(struct event*, unsigned long), unsigned long argument) {
  struct group* group = find_event(fd) ? find_event(fd)->group : NULL;
  long result = -EBADF;

  if (group) {
    mutex_lock(&group->lock);
    /* It may have been closed during the wait. */
    result = find_event(fd) ? act(find_event(fd), argument) : -EBADF;
    mutex_unlock(&group->lock);
  }
  return return_to_user(result);
}

static long read_event(struct event* event, unsigned long buffer) {
  long error = 0;

  if (event->is_on || event->is_level) {
    error = read_domains(event);
    event->count = sum_of(event) - event->ignored;
  }
  *(u64*)buffer = event->count;
  return error ?: (long)sizeof(u64);
}

static long turn(struct event* event, unsigned long is_on) {
  return is_on == event->is_on ? 0 : is_on ? turn_on(event) : turn_off(event);
}

static long close_event(struct event* event, unsigned long unused) {
  struct group* group = event->group;
  char path[PATH_SIZE];

  turn(event, false);
  list_del(&event->link);
  kfree(event);
  if (--group->open_events) {
    return 0;
  }
  group->turns = 0;
  snprintf(path, sizeof(path), "mon_groups/%s", group->name);
  return remove_folder(path);
}

long pmusim_read(long fd, void* buffer, unsigned long size) {
  return act_on(fd, read_event, (unsigned long)buffer);
}

long pmusim_ioctl(long fd, unsigned long request, unsigned long argument) {
  if (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE) {
    not_modelled("an ioctl on a resctrl event, other than enable and disable");
  }
  return act_on(fd, turn, request == PERF_EVENT_IOC_ENABLE);
}

long pmusim_close(long fd) {
  return act_on(fd, close_event, 0);
}

long pmusim_mmap(long fd, unsigned long pages) {
  return -ENODEV;
}

long pmusim_event_status(const void* event, struct pmusim_event_status* status) {
  *status = (struct pmusim_event_status){.cpu = -1};
  return 0;
}

DECLARE_SHARED(access_sysfs);

/* The files that let a scenario name these events, and the mounted ones at their usual place. */
long access_sysfs(const char* name, enum setting_access access, char* buffer) {
  const size_t mounted = str_has_prefix(name, "fs/resctrl/");
  const size_t alias = str_has_prefix(name, "resctrl/events/");

  if (mounted) {
    return access == SETTING_READ ? read_text(name + mounted, buffer, PMUSIM_SETTING_SIZE)
                                  : write_text(name + mounted, buffer);
  }
  if (access == SETTING_READ && strcmp(name, "resctrl/type") == 0) {
    return sprintf(buffer, "%d\n", PERF_TYPE_MAX);
  }
  for (int index = 0; access == SETTING_READ && alias && index < ARRAY_SIZE(files); index++) {
    if (strcmp(name + alias, files[index]) == 0) {
      return sprintf(buffer, "config=%d\n", index + 1);
    }
  }
  return shared_access_sysfs(name, access, buffer);
}
