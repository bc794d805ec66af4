/* The PMUs' devices, and their files as under /sys/bus/event_source/devices. */
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "services.h"

#define NAME_SIZE 64

struct registered_device {
  struct list_head link;
  struct device* device;
  const struct attribute_group* const* updates;
};

struct file_visit {
  /* Returns true to end the walk. */
  bool (*visit)(struct file_visit* walk, const char* path);
  const char* prefix; /* of the paths that are of interest */
  struct device* device;
  struct device_attribute* attribute;
  umode_t mode;
  char* buffer;
  size_t length, size;
};

static LIST_HEAD(devices);

static struct registered_device* registration_of(const struct kobject* object) {
  struct registered_device* entry;

  list_for_each_entry(entry, &devices, link) {
    if (&entry->device->kobj == object) {
      return entry;
    }
  }
  panic("sysfs: the device is not registered");
}

/* Devices name their bus, which is all that is needed of it. */
ANY_PROTOTYPE(int, bus_register, const struct bus_type* bus) {
  return 0;
}

void device_initialize(struct device* device) {
  kref_init(&device->kobj.kref);
}

int dev_set_name(struct device* device, const char* format, ...) {
  char* name = kzalloc(NAME_SIZE, GFP_KERNEL);
  va_list arguments;

  va_start(arguments, format);
  vsnprintf(name, NAME_SIZE, format, arguments);
  va_end(arguments);
  device->kobj.name = name;
  return 0;
}

int device_add(struct device* device) {
  struct registered_device* entry = kzalloc(sizeof(*entry), GFP_KERNEL);

  entry->device = device;
  list_add_tail(&entry->link, &devices);
  return 0;
}

ANY_PROTOTYPE(int, sysfs_update_groups, struct kobject* object,
              const struct attribute_group* const* groups) {
  registration_of(object)->updates = groups;
  return 0;
}

int sysfs_emit(char* buffer, const char* format, ...) {
  va_list arguments;
  int length;

  va_start(arguments, format);
  length = vscnprintf(buffer, PAGE_SIZE, format, arguments);
  va_end(arguments);
  return length;
}

ssize_t device_show_string(struct device* device, struct device_attribute* attribute,
                           char* buffer) {
  return sysfs_emit(buffer, "%s\n",
                    (char*)container_of(attribute, struct dev_ext_attribute, attr)->var);
}

static bool starts_with(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool walk_group(struct file_visit* walk, const struct attribute_group* group) {
  char path[3 * NAME_SIZE];
  const int folder = scnprintf(path, sizeof(path), "%s/%s%s", dev_name(walk->device),
                               group->name ?: "", group->name ? "/" : "");

  if (*walk->prefix && !starts_with(walk->prefix, path)) {
    return false;
  }
  for (int i = 0; group->attrs && group->attrs[i]; i++) {
    struct attribute* attribute = group->attrs[i];

    strscpy(path + folder, attribute->name, sizeof(path) - folder);
    if (!starts_with(path, walk->prefix)) {
      continue;
    }
    walk->attribute = container_of(attribute, struct device_attribute, attr);
    walk->mode = group->is_visible ? group->is_visible(&walk->device->kobj, attribute, i) & 0777
                                   : attribute->mode;
    if (walk->mode && walk->visit(walk, path)) {
      return true;
    }
  }
  return false;
}

/* Backwards, because a later group's file replaces an earlier one's of the same name. */
static bool walk_groups(struct file_visit* walk, const struct attribute_group* const* groups) {
  return groups && *groups && (walk_groups(walk, groups + 1) || walk_group(walk, *groups));
}

static bool walk_files(struct file_visit* walk) {
  struct registered_device* entry;

  list_for_each_entry(entry, &devices, link) {
    walk->device = entry->device;
    if (walk_groups(walk, entry->updates) || walk_groups(walk, entry->device->groups) ||
        walk_groups(walk, entry->device->bus->dev_groups)) {
      return true;
    }
  }
  return false;
}

static bool is_wanted_file(struct file_visit* walk, const char* path) {
  return strcmp(path, walk->prefix) == 0;
}

/* A show() method may count on having a whole, aligned page. */
static long show_file(const struct file_visit* file, char* buffer) {
  char* page = pmusim_alloc(PAGE_SIZE, PAGE_SIZE);
  const long length = file->attribute->show(file->device, file->attribute, page);

  if (length >= 0) {
    strscpy(buffer, page, min(length + 1, (long)PMUSIM_SETTING_SIZE));
  }
  pmusim_free(page);
  return length;
}

long access_sysfs(const char* name, enum setting_access access, char* buffer) {
  struct file_visit found = {.visit = is_wanted_file, .prefix = name};

  if (!walk_files(&found)) {
    return -ENOENT;
  }
  if (access == SETTING_READ) {
    return found.mode & 0444 ? show_file(&found, buffer) : -EACCES;
  }
  return found.mode & 0222
             ? found.attribute->store(found.device, found.attribute, buffer, strlen(buffer))
             : -EACCES;
}

static bool append_path(struct file_visit* walk, const char* path) {
  walk->length += scnprintf(walk->buffer + walk->length, walk->size - walk->length, "%s\n", path);
  return false;
}

long list_sysfs(char* buffer, size_t size) {
  struct file_visit walk = {.visit = append_path, .prefix = "", .buffer = buffer, .size = size};

  walk_files(&walk);
  return walk.length;
}
