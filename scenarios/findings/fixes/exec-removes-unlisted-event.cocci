// Lists the event while an exec is still held off.
@@
expression task, event, list, lock;
@@
+	mutex_lock(lock);
+	list_add_tail(&event->owner_entry, list);
+	mutex_unlock(lock);
+
	if (task) {
		up_read(...);
		...
	}
-	mutex_lock(lock);
-	list_add_tail(&event->owner_entry, list);
-	mutex_unlock(lock);
