// Says that these races are meant.
@@
expression list arguments;
@@
 validate_group(...)
 {
 <...
(
-	x86_pmu.schedule_events(arguments)
+	data_race(x86_pmu.schedule_events(arguments))
|
-	collect_events(arguments)
+	data_race(collect_events(arguments))
)
 ...>
 }

@@
expression list arguments;
@@
 uncore_validate_group(...)
 {
 <...
(
-	uncore_assign_events(arguments)
+	data_race(uncore_assign_events(arguments))
|
-	uncore_collect_events(arguments)
+	data_race(uncore_collect_events(arguments))
)
 ...>
 }
