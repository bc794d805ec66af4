// Leaves the new counter of a stopped event unwritten when the event is moved.
@@
expression setter, moved;
@@
x86_pmu_enable(...)
{
<...
- static_call(setter)(moved);
  continue;
...>
}
