// Sets the window for late NMIs only on processors with the core counter extension.
@@
expression length;
statement leave;
@@
- perf_nmi_window = length;
  if (...) leave
+ perf_nmi_window = length;
