/* Follows the kernel's header in the driver's files. It sends a device's memory to the model. */
#ifndef PMUSIM_WRAPPERS_IO_H
#define PMUSIM_WRAPPERS_IO_H

#include_next <linux/io.h>

#include "pmusim_io.h"

#undef readl
#undef readq
#undef writel
#undef writeq
#define readl(address) ((u32)pmusim_read_mapped(address, 4))
#define readq(address) pmusim_read_mapped(address, 8)
#define writel(value, address) pmusim_write_mapped(address, 4, (u32)(value))
#define writeq(value, address) pmusim_write_mapped(address, 8, value)

#endif
