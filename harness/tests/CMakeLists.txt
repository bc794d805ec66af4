if(NOT BUILD_TESTING)
  return()
endif()

function(pmusim_shell_test name)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${ARGN})
endfunction()

pmusim_shell_test(layers ${PROJECT_BINARY_DIR}/compile_commands.json)
pmusim_shell_test(manual $<TARGET_FILE:pmusim>)
pmusim_shell_test(completion $<TARGET_FILE:pmusim>)
pmusim_shell_test(exec $<TARGET_FILE:pmusim> ${PROJECT_SOURCE_DIR})
pmusim_shell_test(kernel_suites $<TARGET_FILE:pmusim>)
pmusim_shell_test(package ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
pmusim_shell_test(libraries ${PROJECT_BINARY_DIR})
# Both install, which writes into the build folder.
set_tests_properties(package libraries PROPERTIES RESOURCE_LOCK install)
