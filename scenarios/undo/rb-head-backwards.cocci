// Gives up the ring before publishing its head instead of after.
@@
expression ring, head;
@@
perf_output_put_handle(...)
{
<...
(
- WRITE_ONCE(ring->user_page->data_head, head);
+ WRITE_ONCE(ring->nest, 0);
+ WRITE_ONCE(ring->user_page->data_head, head);
|
- WRITE_ONCE(ring->nest, 0);
)
...>
}
