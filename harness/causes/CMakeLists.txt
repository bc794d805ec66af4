pmusim_library(causes PUBLIC pmusim_shrink pmusim_coverage)
pmusim_tests(causes LIBRARIES pmusim_causes)
