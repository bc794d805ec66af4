// Rotates whichever of the two is scheduled first.
@@
identifier key, node;
expression tree, order;
statement take;
@@
 ctx_event_to_rotate(...)
 {
 <...
+	key.cpu = smp_processor_id();
+	node = rb_find_first(&key, tree, order);
+	if (node)
+		event = __node_2_pe(node);
	key.cpu = -1;
	node = rb_find_first(&key, tree, order);
	if (node
+	    && (!event || __node_2_pe(node)->group_index < event->group_index)
	   ) take
 ...>
 }
