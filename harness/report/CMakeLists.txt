pmusim_library(report PUBLIC pmusim_run Boost::json)
pmusim_tests(report LIBRARIES pmusim_report)
