// Resets the write index when a CPU is given a new buffer.
@@
expression cpu;
@@
  wrmsrq_on_cpu(cpu, MSR_IA32_PEBS_BASE, arch_pebs_base);
+ wrmsrq_on_cpu(cpu, MSR_IA32_PEBS_INDEX, 0);
