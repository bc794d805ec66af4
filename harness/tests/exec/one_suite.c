/* Runs one of libperf's suites, which -DSUITE names, in place of its main() that runs all four. */
int tests_failed;
int tests_verbose;

int SUITE(int argc, char** argv);

int main(int argc, char** argv) {
  return SUITE(argc, argv) != 0;
}
