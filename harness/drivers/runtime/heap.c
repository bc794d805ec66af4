/* The image's heap. It is instrumented like any service, so checkpoints cover its state.
   A block lies at the start of a slot, whose size is a power of two; the rest stays unusable. */
#include "abi.h"
#include "pmusim_runtime.h"

void __pmusim_set_shadow(const void* start, unsigned long size, unsigned long shadow);
_Noreturn void __pmusim_crash(const char* description, const void* block);
_Noreturn void __pmusim_heap_full(void);

enum {
  kSmallestOrder = 6,
  kLargestOrder = 26,
  kPageSize = 4096,
  kRedZoneSize = 16,
  kRunSize = 64 << 10,
  kLargestAlignment = 2 << 20,
  kQuarantineSize = 4 << 20,
};

enum state { kNoBlock, kLive, kFreed };

/* Kept apart from the blocks, where no overrun reaches it. */
struct record {
  union {
    unsigned size; /* while live */
    unsigned next; /* once freed: the address of the next slot in its list, or 0 */
  };
  unsigned char order;
  unsigned char state;
  unsigned char tag; /* while live */
};

struct size_class {
  unsigned long fresh, fresh_end; /* slots that have never been used, and so are zero */
  unsigned long reusable;
};

/* Past the records, where the search for leaks does not take its addresses for pointers. */
static struct size_class* const classes = (struct size_class*)(PMUSIM_HEAP_END - kPageSize);
static unsigned long tagged_blocks;
static unsigned long heap_top = PMUSIM_HEAP_BASE;
static struct { unsigned long oldest, newest, size; } quarantine;

_Static_assert(((PMUSIM_BLOCKS_END - PMUSIM_HEAP_BASE) >> kSmallestOrder) * sizeof(struct record) <=
                   PMUSIM_HEAP_END - kPageSize - PMUSIM_BLOCKS_END,
               "every slot has a record");

static struct record* record_of(unsigned long slot) {
  return (struct record*)PMUSIM_BLOCKS_END + ((slot - PMUSIM_HEAP_BASE) >> kSmallestOrder);
}

static enum state state_of(unsigned long slot) {
  if (slot < PMUSIM_HEAP_BASE || slot >= heap_top || slot % (1 << kSmallestOrder) != 0) {
    return kNoBlock;
  }
  return record_of(slot)->state;
}

/* Large blocks tend to be powers of two, which a red zone would double. */
static unsigned order_for(unsigned long size, unsigned long alignment) {
  unsigned long needed = size < kPageSize ? size + kRedZoneSize : size;
  needed = needed < alignment ? alignment : needed;
  return needed <= 1 << kSmallestOrder ? kSmallestOrder : 64 - __builtin_clzl(needed - 1);
}

static unsigned long take_fresh_slot(unsigned order) {
  struct size_class* class = &classes[order];
  const unsigned long slot_size = 1UL << order;
  if (class->fresh == class->fresh_end) {
    const unsigned long run_size = slot_size < kRunSize ? kRunSize : slot_size;
    const unsigned long alignment = run_size < kLargestAlignment ? run_size : kLargestAlignment;
    const unsigned long run = (heap_top + alignment - 1) & -alignment;
    if (run + run_size > PMUSIM_BLOCKS_END) {
      __pmusim_heap_full();
    }
    class->fresh = run;
    class->fresh_end = heap_top = run + run_size;
  }
  class->fresh += slot_size;
  return class->fresh - slot_size;
}

static void release_oldest(void) {
  const unsigned long slot = quarantine.oldest;
  struct record* record = record_of(slot);
  quarantine.oldest = record->next;
  quarantine.size -= 1UL << record->order;
  record->next = classes[record->order].reusable;
  classes[record->order].reusable = slot;
}

void* pmusim_alloc(unsigned long size, unsigned long alignment) {
  if (size > 1UL << kLargestOrder || alignment > kLargestAlignment) {
    return 0;
  }
  const unsigned order = order_for(size, alignment);
  const unsigned long reused = classes[order].reusable;
  const unsigned long slot = reused ? reused : take_fresh_slot(order);
  void* block = (void*)slot;
  if (reused) {
    classes[order].reusable = record_of(slot)->next;
    __pmusim_set_shadow(block, 1UL << order, PMUSIM_SHADOW_UNUSED);
  }
  *record_of(slot) = (struct record){.size = size, .order = order, .state = kLive};
  pmusim_unpoison(block, size);
  return reused ? __builtin_memset(block, 0, size) : block;
}

void pmusim_free(const void* block) {
  const unsigned long slot = (unsigned long)block;
  if (!slot) {
    return;
  }
  const enum state state = state_of(slot);
  if (state != kLive) {
    __pmusim_crash(state == kFreed ? "double free" : "free of what is no heap block", block);
  }
  struct record* record = record_of(slot);
  pmusim_poison(block, record->size);
  tagged_blocks -= record->tag != 0;
  record->state = kFreed;
  record->next = 0;
  if (quarantine.oldest) {
    record_of(quarantine.newest)->next = slot;
  } else {
    quarantine.oldest = slot;
  }
  quarantine.newest = slot;
  quarantine.size += 1UL << record->order;
  while (quarantine.size > kQuarantineSize && quarantine.oldest != slot) {
    release_oldest();
  }
}

unsigned long pmusim_block_size(const void* block) {
  if (state_of((unsigned long)block) != kLive) {
    __pmusim_crash("size of what is no live heap block", block);
  }
  return record_of((unsigned long)block)->size;
}

void pmusim_tag(const void* block, unsigned char tag) {
  struct record* record = record_of((unsigned long)block);
  tagged_blocks += (tag != 0) - (record->tag != 0);
  record->tag = tag;
}

unsigned long pmusim_tag_of(const void* block) {
  return record_of((unsigned long)block)->tag;
}

void* pmusim_next_tagged(const void* block) {
  unsigned long slot = (unsigned long)block;
  slot = slot ? slot + (1UL << record_of(slot)->order) : PMUSIM_HEAP_BASE;
  while (tagged_blocks != 0 && slot < heap_top) {
    const struct record* record = record_of(slot);
    if (record->state == kLive && record->tag != 0) {
      return (void*)slot;
    }
    /* A run's slots are taken in order, so none follows one that has never been used. */
    slot = record->state == kNoBlock ? (slot | (kRunSize - 1)) + 1 : slot + (1UL << record->order);
  }
  return 0;
}

void pmusim_poison(const void* start, unsigned long size) {
  __pmusim_set_shadow(start, size, PMUSIM_SHADOW_FREED);
}

void pmusim_unpoison(const void* start, unsigned long size) {
  __pmusim_set_shadow(start, size, PMUSIM_SHADOW_USABLE);
}
