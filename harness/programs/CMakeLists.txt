# Where the server lies, seen from the library: here and once installed.
set(server_folder pmusim)
set(server_name perf-server)

add_subdirectory(protocol)

add_subdirectory(server)
add_subdirectory(exec)

add_executable(pmusim_perf_server server_main.cpp)
pmusim_compile_options(pmusim_perf_server)
target_link_libraries(pmusim_perf_server PRIVATE pmusim_perf_serving)
set_target_properties(pmusim_perf_server PROPERTIES OUTPUT_NAME ${server_name}
                                                    RUNTIME_OUTPUT_DIRECTORY ${server_folder})

file(GLOB sources CONFIGURE_DEPENDS client/*.cpp)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/client/exports.map)
add_library(pmusim_perf SHARED ${sources})
pmusim_compile_options(pmusim_perf)
pmusim_headers(pmusim_perf PRIVATE client)
add_dependencies(pmusim_perf pmusim_perf_server)
target_compile_definitions(pmusim_perf PRIVATE PMUSIM_SERVER="${server_folder}/${server_name}")
target_include_directories(pmusim_perf PRIVATE include)
target_link_libraries(pmusim_perf PRIVATE pmusim_perf_protocol)
target_link_options(pmusim_perf PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
# Raise SOVERSION only for a change that breaks programs already built.
set_target_properties(pmusim_perf PROPERTIES
  OUTPUT_NAME pmusim-perf EXPORT_NAME perf SOVERSION 1 VERSION 1.0.0 LINK_DEPENDS ${exports}
  INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

install(TARGETS pmusim_perf EXPORT perf INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pmusim_perf_server DESTINATION ${CMAKE_INSTALL_LIBDIR}/${server_folder})
install(DIRECTORY include/ TYPE INCLUDE)

pmusim_tests(programs LIBRARIES pmusim_perf pmusim_perf_protocol pmusim_support)
if(BUILD_TESTING)
  target_compile_definitions(programs_tests PRIVATE PMUSIM_PROGRAM="$<TARGET_FILE:pmusim_perf_server>")
endif()
