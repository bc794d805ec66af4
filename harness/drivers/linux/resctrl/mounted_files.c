/* As much of kernfs and of mounting as resctrl needs: a tree of named, counted nodes. */
#include "mounted_files.h"

#include <linux/fs_context.h>
#include <linux/kernfs.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

struct tree_node {
  struct kernfs_node kernfs;
  struct list_head children;
  struct list_head sibling;
};

struct kernfs_root {
  struct kernfs_syscall_ops* operations;
  struct kernfs_node* top;
};

static struct kernfs_root mount;
static struct file_system_type* file_system;

static struct tree_node* node_of(struct kernfs_node* kernfs) {
  return container_of(kernfs, struct tree_node, kernfs);
}

void kernfs_get(struct kernfs_node* node) {
  if (node) {
    atomic_inc(&node->count);
  }
}

void kernfs_put(struct kernfs_node* node) {
  if (node && atomic_dec_and_test(&node->count)) {
    kernfs_put(rcu_access_pointer(node->__parent));
    kfree(rcu_access_pointer(node->name));
    kfree(node_of(node));
  }
}

static struct kernfs_node* child_named(struct kernfs_node* parent, const char* name,
                                       size_t length) {
  struct tree_node* child;

  list_for_each_entry(child, &node_of(parent)->children, sibling) {
    const char* own = rcu_access_pointer(child->kernfs.name);

    if (strncmp(own, name, length) == 0 && own[length] == '\0') {
      return &child->kernfs;
    }
  }
  return NULL;
}

static struct kernfs_node* add_node(struct kernfs_node* parent, const char* name, umode_t mode,
                                    enum kernfs_node_type type, void* private) {
  struct tree_node* node;

  if (parent && child_named(parent, name, strlen(name))) {
    return ERR_PTR(-EEXIST);
  }
  node = kzalloc(sizeof(*node), GFP_KERNEL);
  node->kernfs = (struct kernfs_node){.count = ATOMIC_INIT(1),
                                      .__parent = parent,
                                      .name = kstrdup(name, GFP_KERNEL),
                                      .flags = type,
                                      .mode = mode,
                                      .priv = private};
  INIT_LIST_HEAD(&node->children);
  INIT_LIST_HEAD(&node->sibling);
  if (parent) {
    kernfs_get(parent);
    list_add_tail(&node->sibling, &node_of(parent)->children);
  }
  return &node->kernfs;
}

struct kernfs_root* kernfs_create_root(struct kernfs_syscall_ops* operations, unsigned int flags,
                                       void* private) {
  mount = (struct kernfs_root){operations, add_node(NULL, "", 0755, KERNFS_DIR, private)};
  return &mount;
}

struct kernfs_node* kernfs_root_to_node(struct kernfs_root* root) {
  return root->top;
}

struct kernfs_node* kernfs_create_dir_ns(struct kernfs_node* parent, const char* name, umode_t mode,
                                         kuid_t user, kgid_t group, void* private,
                                         const struct ns_common* namespace) {
  return add_node(parent, name, mode, KERNFS_DIR, private);
}

struct kernfs_node* __kernfs_create_file(struct kernfs_node* parent, const char* name, umode_t mode,
                                         kuid_t user, kgid_t group, loff_t size,
                                         const struct kernfs_ops* operations, void* private,
                                         const struct ns_common* namespace,
                                         struct lock_class_key* key) {
  struct kernfs_node* node = add_node(parent, name, mode, KERNFS_FILE, private);

  if (!IS_ERR(node)) {
    node->attr.ops = operations;
  }
  return node;
}

void kernfs_remove(struct kernfs_node* kernfs) {
  struct tree_node *child, *next;

  if (kernfs && !list_empty(&node_of(kernfs)->sibling)) {
    list_for_each_entry_safe(child, next, &node_of(kernfs)->children, sibling) {
      kernfs_remove(&child->kernfs);
    }
    list_del_init(&node_of(kernfs)->sibling);
    kernfs_put(kernfs);
  }
}

int kernfs_remove_by_name_ns(struct kernfs_node* parent, const char* name,
                             const struct ns_common* namespace) {
  struct kernfs_node* child = child_named(parent, name, strlen(name));

  kernfs_remove(child);
  return child ? 0 : -ENOENT;
}

/* A node is visible from its creation, and its removal does not wait for those who use it. */
void kernfs_activate(struct kernfs_node* node) {}

void kernfs_break_active_protection(struct kernfs_node* node) {}

void kernfs_unbreak_active_protection(struct kernfs_node* node) {}

int register_filesystem(struct file_system_type* type) {
  file_system = type;
  return 0;
}

int kernfs_get_tree(struct fs_context* context) {
  ((struct kernfs_fs_context*)context->fs_private)->new_sb_created = true;
  return 0;
}

/* resctrl registers at the level before this, if the CPU has something for it. */
static int __init mount_file_system(void) {
  static struct fs_context context;

  if (file_system && (file_system->init_fs_context(&context) || context.ops->get_tree(&context))) {
    panic("resctrl does not mount");
  }
  return 0;
}
late_initcall_sync(mount_file_system);

/* Takes a reference to what it finds. */
static struct kernfs_node* look_up(const char* path) {
  struct kernfs_node* node = mount.top;

  while (node && *path) {
    const size_t length = strchrnul(path, '/') - path;

    node = child_named(node, path, length);
    path += length + (path[length] == '/');
  }
  kernfs_get(node);
  return node;
}

static long release(struct kernfs_node* node, long result) {
  kernfs_put(node);
  return node ? result : -ENOENT;
}

int make_folder(const char* parent, const char* name) {
  struct kernfs_node* node = look_up(parent);

  return release(node, node ? mount.operations->mkdir(node, name, 0755) : 0);
}

int remove_folder(const char* path) {
  struct kernfs_node* node = look_up(path);

  return release(node, node ? mount.operations->rmdir(node) : 0);
}

static bool is_file_that_allows(struct kernfs_node* node, umode_t access) {
  return node && kernfs_type(node) == KERNFS_FILE && (node->mode & access);
}

long write_text(const char* path, char* text) {
  struct kernfs_open_file file = {.kn = look_up(path)};

  return release(file.kn, is_file_that_allows(file.kn, 0222)
                              ? file.kn->attr.ops->write(&file, text, strlen(text), 0)
                              : -EACCES);
}

long read_text(const char* path, char* buffer, size_t size) {
  struct kernfs_open_file file = {.kn = look_up(path)};
  struct seq_file text = {.buf = buffer, .size = size, .private = &file};
  const int error =
      is_file_that_allows(file.kn, 0444) ? file.kn->attr.ops->seq_show(&text, NULL) : -EACCES;

  buffer[text.count] = '\0';
  return release(file.kn, error ?: (long)text.count);
}

void seq_printf(struct seq_file* text, const char* format, ...) {
  va_list arguments;

  va_start(arguments, format);
  text->count += vscnprintf(text->buf + text->count, text->size - text->count, format, arguments);
  va_end(arguments);
}

int seq_write(struct seq_file* text, const void* data, size_t length) {
  seq_printf(text, "%.*s", (int)length, (const char*)data);
  return 0;
}

void __seq_puts(struct seq_file* text, const char* words) {
  seq_printf(text, "%s", words);
}

void seq_putc(struct seq_file* text, char letter) {
  seq_printf(text, "%c", letter);
}
