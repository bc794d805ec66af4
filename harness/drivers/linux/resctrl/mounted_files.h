/* The resctrl file system, as user space sees it. Paths are relative to its mount point. */
#ifndef PMUSIM_MOUNTED_FILES_H
#define PMUSIM_MOUNTED_FILES_H

#include "../services/services.h"

/*
 * A function that both this folder and the shared services define is taken from here, and theirs
 * goes by this name.
 */
#define DECLARE_SHARED(function) extern typeof(function) shared_##function

/* All return a negative errno on failure. */
int make_folder(const char* parent, const char* name);
int remove_folder(const char* path);
long write_text(const char* path, char* text);
long read_text(const char* path, char* buffer, size_t size); /* -> the length */

#endif
