/* Spends three times as many instructions in hot() as in cold(). */
static volatile long sum;

__attribute__((noinline)) static void hot(void) {
  for (volatile long i = 0; i < 3000000; i++) {
    sum += i;
  }
}

__attribute__((noinline)) static void cold(void) {
  for (volatile long i = 0; i < 1000000; i++) {
    sum ^= i;
  }
}

int main(void) {
  hot();
  cold();
  return 0;
}
