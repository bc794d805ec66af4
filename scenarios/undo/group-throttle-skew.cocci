// Throttles and unthrottles a group's leader alone.
@@
iterator name for_each_sibling_event;
@@
(
- for_each_sibling_event(...) perf_event_throttle(...);
|
- for_each_sibling_event(...) perf_event_unthrottle(...);
)
