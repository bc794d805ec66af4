/* A hierarchy of cgroups with perf's controller alone. */
#include <linux/cgroup.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "services.h"

#define MAX_DEPTH 16

struct group {
  struct group* next;
  long number;
  bool is_removed;
  struct cgroup_subsys_state* state; /* the controller's; NULL once it is freed */
  struct css_set members;
  struct percpu_ref_data references;
  struct rcu_head rcu;
  struct kernfs_node folder;
  char path[256];
  struct cgroup cgroup; /* its array of ancestors follows */
};

struct cgroup_taskset {
  struct task_struct* task;
  struct cgroup_subsys_state* state;
};

static struct group* groups;
static struct group* root;
static DEFINE_MUTEX(hierarchy_mutex);

static struct group* new_group(long number, struct group* parent, const char* path) {
  struct group* group =
      pmusim_alloc(sizeof(*group) + (MAX_DEPTH + 1) * sizeof(void*), __alignof__(*group));
  struct cgroup* cgroup = &group->cgroup;

  group->number = number;
  group->folder.id = 1 + number;
  strscpy(group->path, path, sizeof(group->path));
  cgroup->kn = &group->folder;
  if (parent) {
    cgroup->level = parent->cgroup.level + 1;
    for (int level = 0; level < cgroup->level; level++) {
      cgroup->ancestors[level] = parent->cgroup.ancestors[level];
    }
  }
  cgroup->ancestors[cgroup->level] = cgroup;
  group->next = groups;
  groups = group;
  return group;
}

static struct group* find_group(long number) {
  struct group* group = groups;

  while (group && group->number != number) {
    group = group->next;
  }
  return group && !group->is_removed ? group : NULL;
}

static void free_state(struct rcu_head* rcu) {
  struct group* group = container_of(rcu, struct group, rcu);
  struct cgroup_subsys_state* parent = group->state->parent;

  perf_event_cgrp_subsys.css_free(group->state);
  group->state = NULL;
  css_put(parent);
}

static void release_state(struct percpu_ref* references) {
  call_rcu(&container_of(references->data, struct group, references)->rcu, free_state);
}

static int add_state(struct group* group, struct cgroup_subsys_state* parent) {
  struct cgroup_subsys_state* state = perf_event_cgrp_subsys.css_alloc(parent);

  if (IS_ERR(state)) {
    group->is_removed = true;
    return PTR_ERR(state);
  }
  state->cgroup = &group->cgroup;
  state->parent = parent;
  state->flags = CSS_ONLINE | (parent ? 0 : CSS_NO_REF);
  state->refcnt = (struct percpu_ref){__PERCPU_REF_ATOMIC, &group->references};
  atomic_long_set(&group->references.count, 1);
  group->references.release = release_state;
  group->state = group->members.subsys[perf_event_cgrp_id] = state;
  if (parent) {
    css_get(parent);
  }
  return perf_event_cgrp_subsys.css_online(state);
}

void setup_cgroups(void) {
  add_state(root, NULL);
}

void put_in_cgroup_of(struct task_struct* task, struct task_struct* parent) {
  root = root ?: new_group(0, NULL, "/");
  task->cgroups = parent ? parent->cgroups : &root->members;
}

static long finish(long result) {
  mutex_unlock(&hierarchy_mutex);
  return return_to_user(result);
}

long pmusim_mkdir(long number, long parent_number, const char* path) {
  struct group* parent;

  mutex_lock(&hierarchy_mutex);
  parent = find_group(parent_number);
  if (!parent || find_group(number)) {
    return finish(parent ? -EEXIST : -ENOENT);
  }
  if (parent->cgroup.level == MAX_DEPTH) {
    not_modelled("cgroups more than " __stringify(MAX_DEPTH) " deep");
  }
  return finish(add_state(new_group(number, parent, path), parent->state));
}

/* The machine sees to it that the cgroup has no task and no child. */
long pmusim_rmdir(long number) {
  struct group* group;

  mutex_lock(&hierarchy_mutex);
  group = find_group(number);
  if (!group) {
    return finish(-ENOENT);
  }
  group->is_removed = true;
  group->state->flags &= ~CSS_ONLINE;
  css_put(group->state);
  return finish(0);
}

struct task_struct* cgroup_taskset_first(struct cgroup_taskset* set,
                                         struct cgroup_subsys_state** state) {
  *state = set->state;
  return set->task;
}

struct task_struct* cgroup_taskset_next(struct cgroup_taskset* set,
                                        struct cgroup_subsys_state** state) {
  return NULL;
}

long pmusim_move(long pid, long number) {
  struct cgroup_taskset set = {task_with_pid(pid)};
  struct group* group;

  mutex_lock(&hierarchy_mutex);
  group = find_group(number);
  if (!group) {
    return finish(-ENOENT);
  }
  if (set.task->cgroups != &group->members) {
    set.state = group->state;
    set.task->cgroups = &group->members;
    perf_event_cgrp_subsys.attach(&set);
  }
  return finish(0);
}

long pmusim_open_in_cgroup(void* attributes, long number, long cpu, long group_fd) {
  struct group* group = find_group(number);

  return group ? open_for_folder(attributes, (struct dentry*)group, cpu, group_fd)
               : return_to_user(-ENOENT);
}

struct cgroup_subsys_state* css_tryget_online_from_dir(struct dentry* folder,
                                                       struct cgroup_subsys* controller) {
  struct group* group = (struct group*)folder;

  if (group->is_removed) {
    return ERR_PTR(-ENOENT);
  }
  css_get(group->state);
  return group->state;
}

ANY_PROTOTYPE(int, kernfs_path_from_node, struct kernfs_node* folder, struct kernfs_node* from,
              char* buffer, size_t size) {
  return strscpy(buffer, container_of(folder, struct group, folder)->path, size);
}

const char* unreturned_by_cgroups(void) {
  for (struct group* group = groups; group != root; group = group->next) {
    long expected = !group->is_removed;

    for (struct group* child = groups; child != group; child = child->next) {
      expected += group->state && child->state && child->state->parent == group->state;
    }
    if (group->state && atomic_long_read(&group->references.count) != expected) {
      return "a reference to a cgroup";
    }
  }
  return NULL;
}
