/* Runs the suite of libperf that SUITE names. Its own main() stops at the first that fails. */
int tests_failed;
int tests_verbose;

int SUITE(int argc, char** argv);

int main(int argc, char** argv) {
  return SUITE(argc, argv) != 0;
}
