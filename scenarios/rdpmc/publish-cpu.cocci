// A remedy of ours: the page says which CPU the event is on, in the spare word at byte 76.
@@
expression page, event;
@@
  page->index = perf_event_index(event);
+ page->__reserved_1 = event->oncpu;
