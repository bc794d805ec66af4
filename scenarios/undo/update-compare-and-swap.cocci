// Makes the counter update store its new baseline without checking that the old one still stands.
@@
expression counter, old, new;
@@
x86_perf_event_update(...)
{
<...
- local64_try_cmpxchg(&counter->prev_count, old, new)
+ (local64_set(&counter->prev_count, new), true)
...>
}
