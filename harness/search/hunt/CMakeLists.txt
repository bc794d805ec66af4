pmusim_library(hunt PUBLIC pmusim_results PRIVATE pmusim_profile)
pmusim_tests(hunt LIBRARIES pmusim_hunt pmusim_profile pmusim_kernels)
