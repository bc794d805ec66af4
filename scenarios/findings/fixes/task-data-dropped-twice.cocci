// Leaves a count alone that the other has brought to zero.
@@
identifier data;
@@
 detach_task_ctx_data(...)
 {
 <...
-	refcount_dec_and_test(&data->refcount)
+	(atomic_dec_if_positive(&data->refcount.refs) == 0)
 ...>
 }
