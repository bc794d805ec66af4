pmusim_library(shrink PUBLIC pmusim_explore)
pmusim_tests(shrink LIBRARIES pmusim_shrink)
