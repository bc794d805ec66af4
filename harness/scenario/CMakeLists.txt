pmusim_library(scenario PUBLIC pmusim_support)
pmusim_tests(scenario LIBRARIES pmusim_scenario)
