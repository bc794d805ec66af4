// Leaves the event's times alone in mmap(). The page's times are worked out without storing any.
@@
@@
 perf_mmap_rb(...)
 {
 <...
-	perf_event_update_time(...);
 ...>
 }
