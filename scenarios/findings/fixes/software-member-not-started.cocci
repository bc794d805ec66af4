// Puts a software member into its leader's PMU context, even if that is a software one.
@@
expression event, leader;
@@
-	is_software_event(event) && !in_software_context(leader)
+	is_software_event(event)
