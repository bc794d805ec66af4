pmusim_library(checks PUBLIC pmusim_records)
pmusim_tests(checks LIBRARIES pmusim_checks)
