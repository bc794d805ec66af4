// Takes the number when it decides, and gives it back if the record does not fit.
@@
identifier rb;
@@
 __perf_output_begin(...)
 {
 ...
-	have_lost = local_read(&rb->lost);
+	lost_event.lost = local_read(&rb->lost) ? local_xchg(&rb->lost, 0) : 0;
+	have_lost = lost_event.lost != 0;
 <...
-	lost_event.lost = local_xchg(...);
 ...>
 }

@@
identifier rb;
@@
 __perf_output_begin(...)
 {
 <...
 fail:
-	local_inc(&rb->lost);
+	local_add(lost_event.lost + 1, &rb->lost);
 ...>
 }
