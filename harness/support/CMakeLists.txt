pmusim_library(support PUBLIC fmt::fmt PRIVATE yaml-cpp PkgConfig::XxHash PkgConfig::Seccomp)
target_include_directories(pmusim_support SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
pmusim_tests(support LIBRARIES pmusim_support)
