// Takes no charge for a further mapping of a ring.
@@
@@
perf_mmap_rb(...)
{
<...
  if (refcount_inc_not_zero(...)) {
-   perf_mmap_account(...);
    ...
  }
...>
}

// Nor for one of its AUX area.
@@
expression ring, area, own, beyond;
@@
 perf_mmap_aux(...)
 {
 ...
 if (rb_has_aux(ring)) {
 ...
 } else {
 ...
	ring->aux_mmap_locked = beyond;
+	perf_mmap_account(vma, user_extra, beyond);
 }
-	perf_mmap_account(area, own, beyond);
 ...
 }

// Remembers which address space has the charge.
@@
@@
 struct perf_buffer {
 ...
 unsigned long mmap_locked;
+	struct mm_struct *mmap_mm;
 ...
 };

@@
expression ring, extra;
@@
 ring->mmap_locked = extra;
+	ring->mmap_mm = vma->vm_mm;
+	mmgrab(ring->mmap_mm);

@@
expression ring, area;
@@
-	atomic64_sub(ring->mmap_locked, &area->vm_mm->pinned_vm);
+	atomic64_sub(ring->mmap_locked, &ring->mmap_mm->pinned_vm);
+	mmdrop(ring->mmap_mm);
