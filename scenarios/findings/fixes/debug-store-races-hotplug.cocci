// Reads the pointer once, as one that may change.
@@
expression cpu;
@@
 \(init_debug_store_on_cpu\|fini_debug_store_on_cpu\)(...)
 {
 <...
-	per_cpu(cpu_hw_events, cpu).ds
+	READ_ONCE(per_cpu(cpu_hw_events, cpu).ds)
 ...>
 }

@@
identifier own;
@@
 intel_pmu_drain_bts_buffer(...)
 {
 <...
-	own->ds
+	READ_ONCE(own->ds)
 ...>
 }
