// A read walks the children while another CPU adds or removes one.
@@
@@
__perf_event_read_value(...)
{
<...
(
- mutex_lock(...);
|
- mutex_unlock(...);
)
...>
}
