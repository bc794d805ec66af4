// Disables and enables the same PMUs.
@@
expression context;
@@
 perf_cgroup_switch(...)
 {
 <...
(
-	perf_ctx_disable(context, EVENT_CGROUP);
+	perf_ctx_disable(context, 0);
|
-	perf_ctx_enable(context, EVENT_CGROUP);
+	perf_ctx_enable(context, 0);
)
 ...>
 }
