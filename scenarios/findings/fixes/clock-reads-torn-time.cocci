// Reads the context's time through its offset, which is one word.
@@
identifier delta, time, now;
expression ctx;
@@
 task_clock_event_read(...)
 {
 ...
-	u64 delta = now - ctx->time.stamp;
	u64 time =
-		ctx->time.time + delta
+		now + READ_ONCE(ctx->time.offset)
	;
 ...
 }
