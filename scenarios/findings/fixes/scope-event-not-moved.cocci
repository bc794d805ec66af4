// Moves the events of a CPU that was not the scope's reader to the one that is.
@@
expression cpu, readers;
identifier scope;
@@
 perf_event_clear_cpumask(...)
 {
 <...
 target[scope] = -1;
 ...
-	if (!cpumask_test_and_clear_cpu(cpu, readers))
-		continue;
+	if (!cpumask_test_and_clear_cpu(cpu, readers)) {
+		target[scope] = cpumask_any_and(readers, cpumask);
+		continue;
+	}
 ...>
 }
