// If the report of lost samples is itself lost, counts all of them as lost and not just one.
@@
identifier event, lost;
@@
+ static void perf_event_add_lost(struct perf_event *event, u64 lost)
+ {
+   struct perf_buffer *rb;
+
+   if (event->parent)
+     event = event->parent;
+   rcu_read_lock();
+   rb = rcu_dereference(event->rb);
+   if (rb && rb->nr_pages) {
+     local_add(lost, &rb->lost);
+     atomic64_add(lost, &event->lost_samples);
+   }
+   rcu_read_unlock();
+ }
+
  perf_log_lost_samples(struct perf_event *event, u64 lost)
  {
  ...
  ret = perf_output_begin(...);
+ if (ret && lost > 1)
+   perf_event_add_lost(event, lost - 1);
  ...
  }
