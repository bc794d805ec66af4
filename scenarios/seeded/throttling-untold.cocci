// A ring gets no THROTTLE record.
@@
@@
perf_log_throttle(...)
{
+ if (1)
+   return;
...
}
