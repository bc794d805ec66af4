pmusim_library(report PUBLIC pmusim_explore Boost::json)
pmusim_tests(report LIBRARIES pmusim_report)
