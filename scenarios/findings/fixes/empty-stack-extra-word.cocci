// Writes only the size if that is zero.
@@
typedef u64;
identifier size, registers;
statement empty, full;
@@
 perf_output_sample_ustack(..., u64 size, struct pt_regs *registers)
 {
 if (
-	!registers
+	!registers || !size
 ) empty else full
 }
