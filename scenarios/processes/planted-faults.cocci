// Faults that no kernel has had, for the checks on processes.

// A thread inherits nothing.
@@
expression child, flags;
@@
perf_event_init_task(...)
{
<...
  perf_event_init_context(child,
- flags
+ flags & ~CLONE_THREAD
  )
...>
}

// A new name leaves no record.
@@
@@
perf_event_comm(...)
{
<...
+ if (exec)
  perf_event_comm_event(...);
...>
}

// No SIGTRAP is sent.
@@
@@
perf_sigtrap(...)
{
<...
- send_sig_perf(...);
...>
}

// poll() never says that the task has gone.
@@
@@
perf_poll(...)
{
<...
- is_event_hup(...)
+ (is_event_hup(event) && false)
...>
}

// Anybody may watch a CPU.
@@
expression error;
@@
find_get_context(...)
{
<...
  error =
- perf_allow_cpu(...)
+ 0
  ;
...>
}
