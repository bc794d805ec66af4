// A pinned group goes into the error state although there is room for it.
@@
identifier event;
@@
group_can_go_on(struct perf_event *event, ...)
{
+ if (event->attr.pinned)
+   return 0;
...
}
