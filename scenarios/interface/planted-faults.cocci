// Faults that no kernel has had, in what perf tells user space and in what it gives back.

@@
expression regs;
@@
perf_output_sample_regs(...)
{
<...
- perf_reg_value(regs, bit)
+ perf_reg_value(regs, bit ^ 1)
...>
}

@@
@@
perf_ibs_get_mem_lock(...)
{
<...
- PERF_MEM_LOCK_LOCKED
+ PERF_MEM_LOCK_NA
...>
}

@@
expression rb;
@@
__perf_output_begin(...)
{
<...
- local_xchg(&rb->lost, 0)
+ local_xchg(&rb->lost, 0) + 1
...>
}

@@
expression comm;
@@
perf_event_comm_event(...)
{
<...
  strscpy(comm, ...);
+ comm[1] ^= 1;
...>
}

@@
expression page, value;
@@
arch_perf_update_userpage(...)
{
<...
- page->time_offset = value;
+ page->time_offset = 0;
...>
}

@@
expression lost;
@@
perf_read_one(...)
{
<...
- atomic64_read(lost)
+ 0
...>
}

@@
identifier writer = {perf_event_cgroup, perf_log_itrace_start};
@@
- writer(...);
+ ;

@@
expression listeners, code;
@@
- kill_fasync(listeners, SIGIO, code)
+ kill_fasync(listeners, SIGIO, 0)

@@
@@
ds_clear_cea(...)
{
<...
- flush_tlb_kernel_range(...);
...>
}

@@
@@
perf_pending_disable(...)
{
<...
- perf_swevent_put_recursion_context(...);
+ ;
...>
}

@@
@@
perf_event_task_disable(...)
{
...
+ put_task_struct(current);
  return 0;
}

@@
@@
perf_event_task_enable(...)
{
...
+ up_read(&current->signal->exec_update_lock);
  return 0;
}

@@
expression event, room;
@@
- room < event->read_size
+ room < event->read_size + (event->attr.read_format == PERF_FORMAT_ID)
