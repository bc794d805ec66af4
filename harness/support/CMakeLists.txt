pmusim_library(support PUBLIC fmt::fmt PRIVATE yaml-cpp PkgConfig::XxHash)
pmusim_tests(support LIBRARIES pmusim_support)
