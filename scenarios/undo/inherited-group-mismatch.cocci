// Adds up a child's group without comparing it with the parent's.
@@
expression own;
@@
__perf_read_group_add(...)
{
<...
- parent = own->parent;
+ parent = NULL;
...>
}
