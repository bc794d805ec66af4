pmusim_library(exports PUBLIC pmusim_report)
pmusim_tests(exports LIBRARIES pmusim_exports)
