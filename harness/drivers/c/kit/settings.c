/* The driver's options and sysfs files. */
#include "kit.h"

#define EACCES 13

#pragma weak pmusim_options
extern const struct pmusim_file pmusim_files[] __attribute__((weak));

static const struct pmusim_option* option_named(const char* name) {
  for (const struct pmusim_option* option = pmusim_options; option && option->name; option++) {
    if (pmusim_kit_equal(option->name, name)) {
      return option;
    }
  }
  pmusim_crash("the driver has not declared the option %s", name);
  return NULL;
}

uint64_t pmusim_option(const char* name) {
  return option_named(name)->value;
}

bool pmusim_option_is(const char* name, const char* word) {
  const struct pmusim_option* option = option_named(name);
  uint64_t position = 0;

  for (const char* at = option->values; *at; at++) {
    const bool starts_word = at == option->values || at[-1] == ' ';
    const char* rest = starts_word ? pmusim_kit_after(at, word) : NULL;

    if (rest && (*rest == ' ' || !*rest)) {
      return position == option->value;
    }
    position += *at == ' ';
  }
  pmusim_crash("the driver has not declared %s for the option %s", word, name);
  return false;
}

static const struct pmusim_file* files_of(long settings) {
  return settings == PMUSIM_SYSFS ? pmusim_files : NULL;
}

static const struct pmusim_file* file_named(long settings, const char* name) {
  for (const struct pmusim_file* file = files_of(settings); file && file->path; file++) {
    if (pmusim_kit_equal(file->path, name)) {
      return file;
    }
  }
  return NULL;
}

REPLACEABLE long pmusim_read_setting(long settings, const char* name, char* buffer) {
  const struct pmusim_file* file = file_named(settings, name);

  if (!file) {
    return -ENOENT;
  }
  return file->text ? pmusim_kit_print(buffer, PMUSIM_SETTING_SIZE, "%s", file->text)
                    : pmusim_kit_print(buffer, PMUSIM_SETTING_SIZE, "%lu", file->show());
}

REPLACEABLE long pmusim_write_setting(long settings, const char* name, char* text) {
  return file_named(settings, name) ? -EACCES : -ENOENT;
}

REPLACEABLE long pmusim_list_settings(long settings, char* buffer, unsigned long size) {
  size_t length = pmusim_kit_print(buffer, size, "");

  for (const struct pmusim_file* file = files_of(settings); file && file->path; file++) {
    length += pmusim_kit_print(buffer + length, size - length, "%s\n", file->path);
  }
  return length;
}
