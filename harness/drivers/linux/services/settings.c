/* The machine's way to sysctl and sysfs. */
#include "services.h"

static long access_setting(long settings, const char* name, enum setting_access access,
                           char* buffer) {
  return return_to_user(settings == PMUSIM_SYSCTL ? access_sysctl(name, access, buffer)
                                                  : access_sysfs(name, access, buffer));
}

long pmusim_read_setting(long settings, const char* name, char* buffer) {
  return access_setting(settings, name, SETTING_READ, buffer);
}

long pmusim_write_setting(long settings, const char* name, char* text) {
  return access_setting(settings, name, SETTING_WRITE, text);
}

long pmusim_list_settings(long settings, char* buffer, unsigned long size) {
  return settings == PMUSIM_SYSCTL ? list_sysctl(buffer, size) : list_sysfs(buffer, size);
}
