pmusim_library(hunt PUBLIC pmusim_causes)
pmusim_tests(hunt LIBRARIES pmusim_hunt)
