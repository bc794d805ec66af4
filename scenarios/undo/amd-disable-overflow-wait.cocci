// Stops a counter without waiting for the NMI of its overflow.
@@
@@
- amd_pmu_wait_on_overflow(...);
