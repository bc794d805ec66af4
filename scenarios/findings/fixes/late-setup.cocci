// Does the late set-up whatever the number of events that want it is said to be.
@@
identifier cpuc;
@@
- if (!cpuc->n_late_setup) return;
