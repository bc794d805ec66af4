// Takes out the drain that comes before a snapshot group's plain member is updated in the handler.
@@
expression member;
statement drain;
@@
handle_pmi_common(...)
{
<...
- if (is_pebs_counter_event_group(member)) drain
...>
}
