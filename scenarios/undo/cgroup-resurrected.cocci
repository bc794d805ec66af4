// Sets the CPU's cgroup even if its last cgroup event has just gone.
@@
expression context, chosen;
@@
perf_cgroup_switch(...)
{
<...
- if (context->ctx.nr_cgroups)
    context->cgrp = chosen;
...>
}
