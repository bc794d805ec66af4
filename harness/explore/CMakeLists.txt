pmusim_library(explore PUBLIC pmusim_machine pmusim_checks)
pmusim_tests(explore LIBRARIES pmusim_explore pmusim_c_builder pmusim_profile fmt::fmt)
