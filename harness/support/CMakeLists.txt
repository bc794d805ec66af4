pmusim_library(support PUBLIC fmt::fmt PRIVATE yaml-cpp PkgConfig::XxHash Boost::filesystem)
pmusim_tests(support LIBRARIES pmusim_support)
