file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pmusim_bench ${sources})
pmusim_compile_options(pmusim_bench)
pmusim_headers(pmusim_bench PRIVATE .)
target_compile_definitions(pmusim_bench PRIVATE PMUSIM_PROGRAM="$<TARGET_FILE:pmusim>"
                                                PMUSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pmusim_bench PRIVATE pmusim_support Boost::json)
set_target_properties(pmusim_bench PROPERTIES OUTPUT_NAME pmusim-bench
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
