pmusim_library(oracle FOLDERS . truth PUBLIC pmusim_machine)
pmusim_tests(oracle LIBRARIES pmusim_oracle)
