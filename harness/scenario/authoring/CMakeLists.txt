pmusim_library(authoring PUBLIC pmusim_scenario PRIVATE pmusim_machine pmusim_profile Boost::json)
