// Enables each active counter without testing that its slot still holds an event.
@@
expression occupant;
@@
- if (occupant)
  amd_pmu_enable_event(occupant);
