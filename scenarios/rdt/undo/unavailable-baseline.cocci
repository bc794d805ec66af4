// Keeps the old baseline when a counter reads as Unavailable.
@@
expression state;
@@
resctrl_arch_rmid_read(...)
{
<...
- if (state) state->prev_msr = 0;
...>
}
