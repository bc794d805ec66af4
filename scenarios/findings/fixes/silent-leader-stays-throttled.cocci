// Looks at such PMUs too when something has been throttled.
@@
typedef bool;
expression context;
identifier unthrottle;
@@
 perf_adjust_freq_unthr_context(..., bool unthrottle)
 {
 <...
-	context->pmu->capabilities & PERF_PMU_CAP_NO_INTERRUPT
+	!unthrottle && (context->pmu->capabilities & PERF_PMU_CAP_NO_INTERRUPT)
 ...>
 }
