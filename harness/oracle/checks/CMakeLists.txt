pmusim_library(checks PUBLIC pmusim_records pmusim_scenario)
pmusim_tests(checks LIBRARIES pmusim_checks)
