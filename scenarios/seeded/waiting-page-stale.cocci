// The mapped page of an event that finds no counter keeps its old times.
@@
@@
merge_sched_in(...)
{
<...
- group_update_userpage(...);
...>
}
