// Leaves the samples that a filter discards out of the throttle's count.
@@
expression throttled;
@@
perf_ibs_handle_irq(...)
{
<...
- throttled = perf_event_account_interrupt(...);
...>
}
