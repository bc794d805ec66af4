// Lets the allocation wait, since the caller cannot fail.
@@
@@
 perf_swevent_init_cpu(...)
 {
 <...
-	GFP_KERNEL
+	GFP_KERNEL | __GFP_NOFAIL
 ...>
 }
