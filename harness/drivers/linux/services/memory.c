/* Per-CPU areas and pages. Physical addresses equal virtual ones. */
#include <asm/cpu_entry_area.h>
#include <asm/sections.h>
#include <asm/tlbflush.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "services.h"

unsigned long page_offset_base;
unsigned long phys_base;
unsigned long vmemmap_base;
unsigned long vmalloc_base = 0xffffc90000000000UL;
pteval_t __default_kernel_pte_mask = ~0UL;

unsigned long __per_cpu_offset[NR_CPUS];
DEFINE_AS_DECLARED(this_cpu_off);
unsigned int nr_cpu_ids;
unsigned int __num_possible_cpus;
struct cpumask __cpu_possible_mask;
/* For cpumask_of(), which only reads it. Row n + 1 has bit n set in its first word. */
unsigned long single_bits[BITS_PER_LONG + 1][BITS_TO_LONGS(NR_CPUS)] __asm__("cpu_bit_bitmap");

static struct page heap_pages[(PMUSIM_HEAP_END - PMUSIM_HEAP_BASE) / PAGE_SIZE];
static struct cpu_entry_area* entry_areas[NR_CPUS];
static unsigned long percpu_used;
static long mapped_pages;      /* of the entry areas */
static void* first_stale_page; /* of those that were unmapped since their last flush */

long pmusim_percpu_offset(long cpu) {
  return PMUSIM_PERCPU_BASE + cpu * PMUSIM_PERCPU_STRIDE - (unsigned long)__per_cpu_start;
}

void setup_memory(void) {
  vmemmap_base = (unsigned long)(heap_pages - PMUSIM_HEAP_BASE / PAGE_SIZE);
  percpu_used = __per_cpu_end - __per_cpu_start;
  nr_cpu_ids = machine.cpus;
  __num_possible_cpus = machine.cpus;
  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    __per_cpu_offset[cpu] = pmusim_percpu_offset(cpu);
    memcpy(__per_cpu_start + __per_cpu_offset[cpu], __per_cpu_start, percpu_used);
    per_cpu(this_cpu_off, cpu) = __per_cpu_offset[cpu];
    per_cpu(PERCPU_NUMBER, cpu) = cpu;
    __cpumask_set_cpu(cpu, &__cpu_possible_mask);
    single_bits[1 + cpu % BITS_PER_LONG][0] = BIT(cpu % BITS_PER_LONG);
  }
}

/* Each block follows its size, and is never reused, so that a use after free always shows. */
void __percpu* pcpu_alloc_noprof(size_t size, size_t alignment, bool reserved, gfp_t flags) {
  const unsigned long offset = ALIGN(percpu_used + sizeof(size_t), max(alignment, sizeof(size_t)));
  size_t __percpu* block = (size_t __percpu __force*)(unsigned long)(__per_cpu_start + offset);

  if (should_fail(PMUSIM_ALLOCATION)) {
    return NULL;
  }
  size = ALIGN(size, sizeof(size_t));
  if (offset + size > PMUSIM_PERCPU_STRIDE) {
    not_modelled("more than 1 MiB of per-CPU data");
  }
  percpu_used = offset + size;
  per_cpu_ptr(block, 0)[-1] = size;
  /* The memory is usable already. This tells the machine who allocated it. */
  for (unsigned int cpu = 0; cpu < machine.cpus; cpu++) {
    pmusim_unpoison(per_cpu_ptr(block, cpu), size);
  }
  return block;
}

void free_percpu(void __percpu* block) {
  for (unsigned int cpu = 0; block && cpu < machine.cpus; cpu++) {
    pmusim_poison(per_cpu_ptr(block, cpu), per_cpu_ptr((size_t __percpu*)block, 0)[-1]);
  }
}

struct page* allocate_pages(gfp_t flags, unsigned int order) {
  void* memory = allocate(PAGE_SIZE << order, PAGE_SIZE << order, flags);

  if (!memory) {
    return NULL;
  }
  init_page_count(virt_to_page(memory));
  return virt_to_page(memory);
}

ANY_PROTOTYPE(struct page*, alloc_pages_node_noprof, int node, gfp_t flags, unsigned int order) {
  return allocate_pages(flags, order);
}

/* The pages stay one block of the heap, and each counts how far it is from the first. */
void split_page(struct page* page, unsigned int order) {
  atomic_set(&page->_refcount, 1 << order);
  for (unsigned int i = 1; i < 1U << order; i++) {
    atomic_set(&page[i]._refcount, -i);
  }
}

void __free_pages(struct page* page, unsigned int order) {
  struct page* first = page + min(0, atomic_read(&page->_refcount));

  if (page != first) {
    atomic_set(&page->_refcount, 0);
  }
  if (atomic_dec_return(&first->_refcount) <= 0) {
    atomic_set(&first->_refcount, 0);
    pmusim_free(page_address(first));
  }
}

void free_pages(unsigned long address, unsigned int order) {
  kfree((void*)address);
}

/*
 * The driver and the hardware reach DS buffers only through this area, so its pages are memory of
 * their own, usable while they are mapped, and not aliases of the pages behind them.
 */
struct cpu_entry_area* get_cpu_entry_area(int cpu) {
  if (!entry_areas[cpu]) {
    entry_areas[cpu] = pmusim_alloc(sizeof(struct cpu_entry_area), PAGE_SIZE);
    pmusim_poison(&entry_areas[cpu]->cpu_debug_buffers, sizeof(struct debug_store_buffers));
  }
  return entry_areas[cpu];
}

void cea_set_pte(void* page, phys_addr_t physical, pgprot_t protection) {
  unsigned long* was_present = &virt_to_page(page)->private;
  const bool is_present = pgprot_val(protection) & _PAGE_PRESENT;

  if (is_present) {
    pmusim_unpoison(page, PAGE_SIZE);
  } else {
    pmusim_poison(page, PAGE_SIZE);
  }
  if (*was_present && !first_stale_page) {
    first_stale_page = page;
  }
  mapped_pages += is_present - *was_present;
  *was_present = is_present;
}

/* There is no TLB: a mapping changes for every CPU at once, and the flush is only owed. */
void flush_tlb_kernel_range(unsigned long start, unsigned long end) {
  if ((unsigned long)first_stale_page - start < end - start) {
    first_stale_page = NULL;
  }
}

const char* unreturned_by_entry_areas(void) {
  return mapped_pages       ? "a mapping in a CPU's entry area"
         : first_stale_page ? "the TLB entry of a page that was unmapped from a CPU's entry area"
                            : NULL;
}

bool __virt_addr_valid(unsigned long address) {
  return address >= PMUSIM_HEAP_BASE && address < PMUSIM_HEAP_END;
}
