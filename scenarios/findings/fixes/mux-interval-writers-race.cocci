// Reads it once, as a value that may change.
@@
expression wanted, unit;
@@
 perf_event_mux_interval_ms_store(...)
 {
 <...
-	wanted == unit->hrtimer_interval_ms
+	wanted == READ_ONCE(unit->hrtimer_interval_ms)
 ...>
 }
