/* Stands in for free() in libperf's tests, which drop some references twice. */
void keep_memory(void* unused) __asm__("__wrap_free");

void keep_memory(void* unused) {
  (void)unused;
}
