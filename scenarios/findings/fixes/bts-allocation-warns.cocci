// Says so without a WARN.
@@
expression list message;
@@
 alloc_bts_buffer(...)
 {
 <...
-	WARN_ONCE(1, message);
+	pr_warn_once(message);
 ...>
 }
