// Looks again once opens see the CPU.
@@
identifier cpu;
@@
 perf_event_init_cpu(unsigned int cpu)
 {
 ...
	perf_event_setup_cpumask(cpu);
+	perf_swevent_init_cpu(cpu);
 ...
 }
