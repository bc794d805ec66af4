// Makes the counter update store its new baseline without checking that the old one still stands.
@@
expression baseline, old, new;
@@
x86_perf_event_update(...)
{
<...
- local64_try_cmpxchg(baseline, old, new)
+ (local64_set(baseline, new), true)
...>
}
