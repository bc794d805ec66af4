// Restores the slots counter even if the saved value is 0.
@@
expression hwc, event;
@@
- (hwc->saved_slots) && is_slots_event(event)
+ is_slots_event(event)
