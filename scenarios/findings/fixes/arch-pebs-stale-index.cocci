// Resets the write index when a CPU is given a new buffer.
@@
expression cpu;
identifier buffer;
@@
  wrmsrq_on_cpu(cpu, MSR_IA32_PEBS_BASE, buffer);
+ wrmsrq_on_cpu(cpu, MSR_IA32_PEBS_INDEX, 0);
