// A task that sleeps in poll() is never woken.
@@
@@
perf_poll(...)
{
<...
- poll_wait(...);
...>
}
