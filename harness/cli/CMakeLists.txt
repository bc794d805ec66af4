file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pmusim ${sources})
pmusim_compile_options(pmusim)
pmusim_headers(pmusim PRIVATE .)
target_compile_definitions(pmusim PRIVATE PMUSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(pmusim PRIVATE pmusim_review pmusim_review_outputs pmusim_authoring
                                     pmusim_explore pmusim_shards pmusim_hunt pmusim_profile
                                     pmusim_kernels pmusim_c_builder pmusim_patch_review
                                     pmusim_exec Boost::program_options)
add_dependencies(pmusim pmusim_tool)
set_target_properties(pmusim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

pmusim_tests(cli LIBRARIES pmusim_support pmusim_scenario pmusim_kernels Boost::json)
if(BUILD_TESTING)
  add_dependencies(cli_tests pmusim)
  target_compile_definitions(cli_tests PRIVATE PMUSIM_PROGRAM="$<TARGET_FILE:pmusim>")
endif()
