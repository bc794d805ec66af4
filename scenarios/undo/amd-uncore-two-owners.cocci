// Lets a departing CPU hand on shared counters that it does not own.
@@
expression absent, owner, departing;
@@
amd_uncore_ctx_move(...)
{
<...
- absent || owner->cpu != departing
+ absent
...>
}
