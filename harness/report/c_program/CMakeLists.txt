pmusim_library(c_program PUBLIC pmusim_report)
pmusim_embed(pmusim_c_program c_program_runtime ${CMAKE_CURRENT_SOURCE_DIR}/runtime *.c.in)
pmusim_tests(c_program LIBRARIES pmusim_support Boost::json)
if(BUILD_TESTING)
  add_dependencies(c_program_tests pmusim pmusim_perf)
  target_compile_definitions(c_program_tests PRIVATE PMUSIM_PROGRAM="$<TARGET_FILE:pmusim>"
                             PMUSIM_PERF_LIBRARY="$<TARGET_FILE:pmusim_perf>")
endif()
