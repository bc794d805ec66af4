include(model_library.cmake)
include(files.cmake)
include(debian.cmake)

pmusim_tests(packaging OWN_MAIN
             LIBRARIES GTest::gtest_main pmusim_model_library pmusim_profile pmusim_systemc)
