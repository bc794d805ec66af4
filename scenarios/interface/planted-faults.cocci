// Faults that no kernel has had, in what samples, records and the mapped page say.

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
