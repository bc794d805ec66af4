// Leaves the count of a period that has ended to the handler.
@@
identifier ibs;
expression control, event;
@@
 perf_ibs_stop(...)
 {
 ...
-	control &= ~ibs->valid_mask;
-	perf_ibs_event_update(ibs, event, &control);
+	if (!(control & ibs->valid_mask))
+		perf_ibs_event_update(ibs, event, &control);
 ...
 }
