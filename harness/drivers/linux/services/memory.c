/* Allocators, per-CPU areas and pages. Physical addresses equal virtual ones. */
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
DEFINE_PER_CPU_CACHE_HOT(unsigned long, this_cpu_off);
DEFINE_PER_CPU_CACHE_HOT(int, cpu_number);
DEFINE_PER_CPU_CACHE_HOT(typeof(__preempt_count), __preempt_count) = PREEMPT_ENABLED;
unsigned int nr_cpu_ids;
unsigned int __num_possible_cpus;
struct cpumask __cpu_possible_mask;

static struct page heap_pages[(PMUSIM_HEAP_END - PMUSIM_HEAP_BASE) / PAGE_SIZE];
static struct cpu_entry_area* entry_areas[NR_CPUS];
static unsigned long percpu_used;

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
    per_cpu(cpu_number, cpu) = cpu;
    __cpumask_set_cpu(cpu, &__cpu_possible_mask);
  }
}

/* Each block follows its size, and is never reused, so that a use after free always shows. */
void __percpu* pcpu_alloc_noprof(size_t size, size_t alignment, bool reserved, gfp_t flags) {
  const unsigned long offset = ALIGN(percpu_used + sizeof(size_t), max(alignment, sizeof(size_t)));
  size_t __percpu* block = (size_t __percpu __force*)(unsigned long)(__per_cpu_start + offset);

  size = ALIGN(size, sizeof(size_t));
  if (offset + size > PMUSIM_PERCPU_STRIDE) {
    not_modelled("more than 1 MiB of per-CPU data");
  }
  percpu_used = offset + size;
  per_cpu_ptr(block, 0)[-1] = size;
  return block;
}

void free_percpu(void __percpu* block) {
  for (unsigned int cpu = 0; block && cpu < machine.cpus; cpu++) {
    pmusim_poison(per_cpu_ptr(block, cpu), per_cpu_ptr((size_t __percpu*)block, 0)[-1]);
  }
}

static void* allocate(size_t size, size_t alignment, gfp_t flags) {
  if (flags & __GFP_DIRECT_RECLAIM) {
    check_may_sleep("an allocation that may block");
  }
  return size ? pmusim_alloc(size, max(alignment, sizeof(long))) : ZERO_SIZE_PTR;
}

struct kmem_cache {
  size_t size;
  size_t alignment;
  void (*construct)(void* object);
};

/* Inline kmalloc() picks a cache from here, and passes the size as well. */
kmem_buckets kmalloc_caches[NR_KMALLOC_TYPES];

void* __kmalloc_noprof(size_t size, gfp_t flags) {
  return allocate(size, 0, flags);
}

void* __kmalloc_node_noprof(size_t size, gfp_t flags, int node) {
  return allocate(size, 0, flags);
}

void* __kmalloc_large_noprof(size_t size, gfp_t flags) {
  return allocate(size, PAGE_SIZE, flags);
}

void* __kmalloc_cache_noprof(struct kmem_cache* cache, gfp_t flags, size_t size) {
  return allocate(size, 0, flags);
}

void* __kmalloc_cache_node_noprof(struct kmem_cache* cache, gfp_t flags, int node, size_t size) {
  return allocate(size, 0, flags);
}

void kfree(const void* block) {
  if (!ZERO_OR_NULL_PTR(block)) {
    pmusim_free(block);
  }
}

char* kstrdup(const char* text, gfp_t flags) {
  char* copy = text ? allocate(strlen(text) + 1, 0, flags) : NULL;

  return copy ? memcpy(copy, text, strlen(text)) : NULL;
}

struct kmem_cache* __kmem_cache_create_args(const char* name, unsigned int size,
                                            struct kmem_cache_args* arguments, slab_flags_t flags) {
  struct kmem_cache* cache = pmusim_alloc(sizeof(*cache), sizeof(long));

  *cache = (struct kmem_cache){size, arguments->align, arguments->ctor};
  return cache;
}

void* kmem_cache_alloc_noprof(struct kmem_cache* cache, gfp_t flags) {
  void* object = allocate(cache->size, cache->alignment, flags);

  if (object && cache->construct) {
    cache->construct(object);
  }
  return object;
}

void* kmem_cache_alloc_node_noprof(struct kmem_cache* cache, gfp_t flags, int node) {
  return kmem_cache_alloc_noprof(cache, flags);
}

void kmem_cache_free(struct kmem_cache* cache, void* object) {
  pmusim_free(object);
}

struct page* alloc_pages_node_noprof(int node, gfp_t flags, unsigned int order) {
  void* memory = allocate(PAGE_SIZE << order, PAGE_SIZE << order, flags);

  if (!memory) {
    return NULL;
  }
  init_page_count(virt_to_page(memory));
  return virt_to_page(memory);
}

void __free_pages(struct page* page, unsigned int order) {
  pmusim_free(page_address(page));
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
  if (pgprot_val(protection) & _PAGE_PRESENT) {
    pmusim_unpoison(page, PAGE_SIZE);
  } else {
    pmusim_poison(page, PAGE_SIZE);
  }
}

/* There is no TLB: a mapping changes for every CPU at once. */
void flush_tlb_kernel_range(unsigned long start, unsigned long end) {}

bool __virt_addr_valid(unsigned long address) {
  return address >= PMUSIM_HEAP_BASE && address < PMUSIM_HEAP_END;
}
