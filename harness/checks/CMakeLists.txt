pmusim_library(checks PRIVATE fmt::fmt)
pmusim_tests(checks LIBRARIES pmusim_checks)
