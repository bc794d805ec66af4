pmusim_library(coverage PUBLIC pmusim_symbols Boost::json)
pmusim_tests(coverage LIBRARIES pmusim_coverage)
