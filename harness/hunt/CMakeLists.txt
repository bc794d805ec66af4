pmusim_library(hunt PUBLIC pmusim_causes PRIVATE pmusim_profile)
pmusim_tests(hunt LIBRARIES pmusim_hunt pmusim_profile)
