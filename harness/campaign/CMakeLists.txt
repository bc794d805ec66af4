pmusim_library(campaign PUBLIC pmusim_report pmusim_coverage Boost::json PRIVATE pmusim_profile pmusim_shrink)
