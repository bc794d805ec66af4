pmusim_library(hunt PUBLIC pmusim_causes pmusim_shrink pmusim_coverage)
pmusim_tests(hunt LIBRARIES pmusim_hunt)
