/* How io.h in this folder reaches ioremap.c. */
#ifndef PMUSIM_WRAPPERS_PMUSIM_IO_H
#define PMUSIM_WRAPPERS_PMUSIM_IO_H

#include <linux/types.h>

u64 pmusim_read_mapped(const volatile void __iomem* address, int bytes);
void pmusim_write_mapped(const volatile void __iomem* address, int bytes, u64 value);

#endif
