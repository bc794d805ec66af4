pmusim_library(coverage PUBLIC pmusim_machine Boost::json)
pmusim_tests(coverage LIBRARIES pmusim_coverage pmusim_run pmusim_kernels)
