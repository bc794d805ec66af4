// The CPU can change between the choice of where to read and the read.
@@
@@
perf_event_read(...)
{
<...
(
- preempt_disable();
|
- preempt_enable();
)
...>
}
