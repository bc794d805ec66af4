pmusim_library(report PUBLIC pmusim_run Boost::json PRIVATE pmusim_c_builder pmusim_profile)
pmusim_tests(report LIBRARIES pmusim_report)
