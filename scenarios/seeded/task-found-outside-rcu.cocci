// A task is looked up with nothing to keep it from being freed.
@@
@@
find_lively_task_by_vpid(...)
{
<...
(
- rcu_read_lock();
|
- rcu_read_unlock();
)
...>
}
