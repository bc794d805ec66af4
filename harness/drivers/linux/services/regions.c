/* The rest of a task's memory, which perf knows only for its MMAP records. */
#include <linux/buildid.h>
#include <linux/mm.h>
#include <linux/mman.h>
#include <linux/perf_event.h>

#include "services.h"

struct region {
  const struct pmusim_region* described;
  struct vm_area_struct vma;
  struct file file;
  struct inode inode;
  struct super_block device;
};

static const char* name_of_region(struct vm_area_struct* vma) {
  return container_of(vma, struct region, vma)->described->name;
}

long pmusim_map(const struct pmusim_region* described) {
  static const struct vm_operations_struct named = {.name = name_of_region};
  struct region* region = pmusim_alloc(sizeof(*region), __alignof__(*region));
  struct vm_area_struct* vma = &region->vma;

  region->described = described;
  region->device.s_dev = new_decode_dev(described->device);
  region->inode.i_sb = &region->device;
  region->inode.i_ino = described->inode;
  region->file.f_inode = &region->inode;
  vma->vm_mm = current->mm;
  vma->vm_start = described->start;
  vma->vm_end = described->start + described->size;
  vma->vm_pgoff = (described->inode ? described->offset : described->start) >> PAGE_SHIFT;
  vma->vm_file = described->inode ? &region->file : NULL;
  vma->vm_ops = *described->name ? &named : NULL;
  init_vma_flags(vma, calc_vm_prot_bits(described->protection, 0) |
                          (described->is_shared ? VM_SHARED | VM_MAYSHARE : 0));
  down_write(&vma->vm_mm->mmap_lock);
  perf_event_mmap(vma);
  up_write(&vma->vm_mm->mmap_lock);
  pmusim_free(region);
  return return_to_user(0);
}

/* The name ends where the buffer does, as the real function leaves it. */
char* d_path(const struct path* path, char* buffer, int size) {
  const char* name = container_of(path, struct region, file.f_path)->described->name;
  const int length = strlen(name) + 1;

  return length > size ? ERR_PTR(-ENAMETOOLONG) : memcpy(buffer + size - length, name, length);
}

ANY_PROTOTYPE(char*, file_path, struct file* file, char* buffer, int size) {
  return d_path(&file->f_path, buffer, size);
}

const char* arch_vma_name(struct vm_area_struct* vma) {
  return NULL;
}

/* No page of the file is in memory. Perf then names the file by its inode. */
ANY_PROTOTYPE(int, build_id_parse_nofault, void) {
  return -EFAULT;
}
