/* Mappings of devices' memory. Their addresses lead nowhere, but say which mapping they are of. */
#include <linux/io.h>

#include "services.h"
#include "wrappers/linux/pmusim_io.h"

#define FIRST_MAPPING 0xffffd00000000000UL

struct io_mapping {
  struct io_mapping* next;
  unsigned long first, end;
};

static struct io_mapping* io_mappings;
static unsigned long mappings_made;

void __iomem* ioremap(resource_size_t physical, unsigned long size) {
  struct io_mapping* mapping = pmusim_alloc(sizeof(*mapping), __alignof__(*mapping));
  const unsigned long address = FIRST_MAPPING + (++mappings_made << 32) + (u32)physical;

  *mapping = (struct io_mapping){io_mappings, address & PAGE_MASK, PAGE_ALIGN(address + size)};
  io_mappings = mapping;
  return (void __iomem*)address;
}

static struct io_mapping** io_mapping_of(const volatile void __iomem* address) {
  for (struct io_mapping** link = &io_mappings; *link; link = &(*link)->next) {
    if ((unsigned long)address >= (*link)->first && (unsigned long)address < (*link)->end) {
      return link;
    }
  }
  panic("an access to a device's memory that is not mapped");
}

void iounmap(volatile void __iomem* address) {
  struct io_mapping** link = io_mapping_of(address);

  *link = (*link)->next;
}

u64 pmusim_read_mapped(const volatile void __iomem* address, int bytes) {
  io_mapping_of(address);
  return pmusim_host_call(PMUSIM_READ_IO, (u32)(unsigned long)address, bytes, 0, 0);
}

void pmusim_write_mapped(const volatile void __iomem* address, int bytes, u64 value) {
  io_mapping_of(address);
  pmusim_host_call(PMUSIM_WRITE_IO, (u32)(unsigned long)address, bytes, value, 0);
}

void memcpy_fromio(void* to, const volatile void __iomem* from, size_t size) {
  for (size_t done = 0; done < size; done += sizeof(u32)) {
    const u32 word = pmusim_read_mapped(from + done, sizeof(word));

    memcpy(to + done, &word, min(sizeof(word), size - done));
  }
}
