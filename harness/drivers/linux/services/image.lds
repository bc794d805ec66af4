/* Aligned to the per-CPU stride, so that the template lies within one. */
.data..percpu ALIGN(0x100000) : {
  __per_cpu_start = .;
  *(.data..percpu .data..percpu..*)
  __per_cpu_end = .;
}
.initcalls : {
  pmusim_early_initcalls = .;
  KEEP(*(.initcallearly.init))
  pmusim_later_initcalls = .;
  KEEP(*(SORT(.initcall[0-7]*.init)))
  pmusim_initcalls_end = .;
}
/* A kernel has one of these two. */
PROVIDE(const_current_task = current_task);
PROVIDE(const_pcpu_hot = pcpu_hot);
jiffies = jiffies_64;
