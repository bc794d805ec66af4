/* The tables that perf registers, served by its own handlers. */
#include <linux/sysctl.h>

#include "services.h"

#define MAX_SYSCTLS 32

const int sysctl_vals[] = {0, 1, 2, 3, 4, 100, 200, 1000, 3000, INT_MAX, 65535, -1};

static const struct ctl_table* sysctls[MAX_SYSCTLS];
static unsigned int sysctl_count;

void add_sysctls(const struct ctl_table* table, size_t count) {
  if (sysctl_count + count > MAX_SYSCTLS) {
    not_modelled("more than " __stringify(MAX_SYSCTLS) " sysctls");
  }
  for (size_t i = 0; i < count; i++) {
    sysctls[sysctl_count++] = &table[i];
  }
}

ANY_PROTOTYPE(void, __register_sysctl_init, const char* path, const struct ctl_table* table,
              const char* name, size_t count) {
  add_sysctls(table, count);
}

static int access_integer(const struct ctl_table* table, int write, char* text, size_t* length,
                          const int* lowest, const int* highest) {
  int value;

  if (!write) {
    *length = scnprintf(text, *length, "%d\n", *(int*)table->data);
    return 0;
  }
  if (kstrtoint(text, 0, &value) || (lowest && value < *lowest) || (highest && value > *highest)) {
    return -EINVAL;
  }
  *(int*)table->data = value;
  return 0;
}

ANY_PROTOTYPE(int, proc_dointvec, const struct ctl_table* table, int write, void* text,
              size_t* length) {
  return access_integer(table, write, text, length, NULL, NULL);
}

ANY_PROTOTYPE(int, proc_dointvec_minmax, const struct ctl_table* table, int write, void* text,
              size_t* length) {
  return access_integer(table, write, text, length, table->extra1, table->extra2);
}

long access_sysctl(const char* name, enum setting_access access, char* buffer) {
  for (unsigned int i = 0; i < sysctl_count; i++) {
    if (strcmp(sysctls[i]->procname, name) == 0) {
      const bool write = access == SETTING_WRITE;
      size_t length = write ? strlen(buffer) : PMUSIM_SETTING_SIZE;
      loff_t position = 0;

      return sysctls[i]->proc_handler((struct ctl_table*)sysctls[i], write, buffer, &length,
                                      &position)
                 ?: length;
    }
  }
  return -ENOENT;
}

long list_sysctl(char* buffer, size_t size) {
  size_t length = 0;

  for (unsigned int i = 0; i < sysctl_count; i++) {
    length += scnprintf(buffer + length, size - length, "%s\n", sysctls[i]->procname);
  }
  return length;
}
