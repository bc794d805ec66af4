// The branches that BRS has sampled are passed on in the wrong order.
@@
identifier tos, i;
@@
amd_brs_drain(...)
{
<...
  u32 brs_idx =
- tos - i
+ i
  ;
...>
}
