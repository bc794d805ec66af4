pmusim_library(support PUBLIC fmt::fmt
               PRIVATE Boost::headers ${UNISTRING_LIBRARY} PkgConfig::Yaml PkgConfig::XxHash
                       PkgConfig::Seccomp)
target_include_directories(pmusim_support SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_compile_definitions(pmusim_support PRIVATE BOOST_PROCESS_USE_STD_FS)
pmusim_tests(support LIBRARIES pmusim_support)
