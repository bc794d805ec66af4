// Never starts the timer that polls the shared counters.
@@
@@
amd_uncore_start(...)
{
<...
- amd_uncore_start_hrtimer(...);
+ {}
...>
}
