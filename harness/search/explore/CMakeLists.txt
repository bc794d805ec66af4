pmusim_library(explore PUBLIC pmusim_results pmusim_replay PRIVATE pmusim_profile)
target_compile_definitions(pmusim_explore PRIVATE PMUSIM_VERSION="${PROJECT_VERSION}")
pmusim_tests(explore LIBRARIES pmusim_explore)
