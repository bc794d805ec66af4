// Drains waiting records whichever way the threshold changes.
@@
expression old;
@@
- old.thresh == ARCH_PEBS_THRESH_MULTI && old.wr > 0
+ old.wr > 0
