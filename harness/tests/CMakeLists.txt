if(BUILD_TESTING)
  add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh
                               ${PROJECT_SOURCE_DIR}/.ci/check-layers)
endif()
