// Stores the new period only after the stop, which drains the records of the old one.
@@
expression event, value;
@@
__perf_event_period(...)
{
<...
(
- event->hw.sample_period = value;
|
+ if (!event->attr.freq)
+   event->hw.sample_period = event->attr.sample_period;
  local64_set(&event->hw.period_left, 0);
)
...>
}
