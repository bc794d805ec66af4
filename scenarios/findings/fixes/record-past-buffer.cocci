// Keeps the buffer's end at a whole number of records of the present size.
@@
statement S;
@@
pebs_update_threshold(...)
{
...
  if (cpuc->n_pebs_via_pt) S
+
+ ds->pebs_absolute_maximum = ds->pebs_buffer_base;
+ ds->pebs_absolute_maximum += rounddown(x86_pmu.pebs_buffer_size, cpuc->pebs_record_size);
...
}
