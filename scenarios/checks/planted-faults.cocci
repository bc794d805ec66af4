// Faults that no kernel has had, for the checks that no real bug sets off.

// At a period of 1001, every sample is written twice.
@@
expression event, data, regs;
@@
handle_pmi_common(...)
{
<...
  perf_event_overflow(event, data, regs);
+ if (event->attr.sample_period == 1001) perf_event_overflow(event, data, regs);
...>
}

// A read reports a microsecond too much.
@@
expression value, event, enabled, running;
@@
  value = __perf_event_read_value(event, &enabled, &running);
+ enabled += 1000;
