// Saves and restores only where the records are a call stack.
@@
expression saved;
@@
-	has_lbr_callstack_users(saved)
+	records_call_stack_of(saved)

@@
typedef bool;
@@
+static bool records_call_stack_of(void *saved)
+{
+	return (this_cpu_read(cpu_hw_events.br_sel) & X86_BR_CALL_STACK) &&
+	       has_lbr_callstack_users(saved);
+}
+
 __intel_pmu_lbr_restore(...)
 {
 ...
 }
