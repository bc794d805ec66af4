pmusim_library(coverage FOLDERS . source patch
               PUBLIC pmusim_machine Boost::json PRIVATE pmusim_kernels pmusim_toolchain Zydis::Zydis)
pmusim_tests(coverage LIBRARIES pmusim_coverage pmusim_run pmusim_kernels)
