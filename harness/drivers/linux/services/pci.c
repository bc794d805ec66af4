/* One PCI bus, with the devices that the model has on it. None ever comes or goes. */
#include <linux/pci.h>

#include "services.h"

#define CONFIGURATION_SPACE 0x80000000UL
#define FUNCTIONS 256

static struct pci_sysdata the_segment;
static struct pci_bus the_bus = {.sysdata = &the_segment};
static struct pci_dev* pci_devices[FUNCTIONS];
static bool is_scanned;

static u32 read_configuration(unsigned int function, int offset) {
  return pmusim_host_call(PMUSIM_READ_IO, CONFIGURATION_SPACE + (function << 12) + offset, 4, 0, 0);
}

static struct pci_dev* device_at(unsigned int wanted) {
  for (unsigned int function = 0; !is_scanned && function < FUNCTIONS; function++) {
    const u32 id = read_configuration(function, PCI_VENDOR_ID);

    if (id) {
      struct pci_dev* device = pmusim_alloc(sizeof(*device), __alignof__(*device));

      device->bus = &the_bus;
      device->devfn = function;
      device->vendor = id;
      device->device = id >> 16;
      pci_devices[function] = device;
    }
  }
  is_scanned = true;
  return pci_devices[wanted];
}

struct pci_dev* pci_get_device(unsigned int vendor, unsigned int id, struct pci_dev* last) {
  for (unsigned int function = last ? last->devfn + 1 : 0; function < FUNCTIONS; function++) {
    struct pci_dev* device = device_at(function);

    if (device && (vendor == PCI_ANY_ID || device->vendor == vendor) &&
        (id == PCI_ANY_ID || device->device == id)) {
      return device;
    }
  }
  return NULL;
}

struct pci_dev* pci_get_domain_bus_and_slot(int domain, unsigned int bus, unsigned int function) {
  return domain == 0 && bus == 0 && function < FUNCTIONS ? device_at(function) : NULL;
}

void pci_dev_put(struct pci_dev* device) {}

struct pci_bus* pci_find_next_bus(const struct pci_bus* last) {
  return last ? NULL : &the_bus;
}

int pci_read_config_dword(const struct pci_dev* device, int offset, u32* value) {
  *value = read_configuration(device->devfn, offset);
  return 0;
}

int pci_write_config_dword(const struct pci_dev* device, int offset, u32 value) {
  pmusim_host_call(PMUSIM_WRITE_IO, CONFIGURATION_SPACE + (device->devfn << 12) + offset, 4, value,
                   0);
  return 0;
}

/* No device has more than one extended capability. */
u16 pci_find_next_ext_capability(struct pci_dev* device, u16 last, int wanted) {
  const int first = 0x100;

  return !last && PCI_EXT_CAP_ID(read_configuration(device->devfn, first)) == wanted ? first : 0;
}

int __pci_register_driver(struct pci_driver* driver, struct module* owner, const char* name) {
  for (const struct pci_device_id* id = driver->id_table; id->vendor; id++) {
    struct pci_dev* device = NULL;

    while ((device = pci_get_device(id->vendor, id->device, device))) {
      if (!device->dev.driver) {
        device->dev.driver = &driver->driver;
        device->dev.driver = driver->probe(device, id) ? NULL : &driver->driver;
      }
    }
  }
  return 0;
}

ANY_PROTOTYPE(int, bus_register_notifier, const void* bus, struct notifier_block* notifier) {
  return 0;
}
