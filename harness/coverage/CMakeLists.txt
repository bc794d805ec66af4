pmusim_library(coverage PUBLIC pmusim_machine Boost::json)
pmusim_tests(coverage LIBRARIES pmusim_coverage pmusim_explore pmusim_linux_builder)
