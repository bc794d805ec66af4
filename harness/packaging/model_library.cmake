# pmusim::model: the model's objects and its profiles, in one archive that needs SystemC alone.

add_executable(pmusim_profile_table profile_table.cpp)
pmusim_compile_options(pmusim_profile_table)
pmusim_headers(pmusim_profile_table PRIVATE .)
target_link_libraries(pmusim_profile_table PRIVATE pmusim_profile Boost::headers)
add_custom_command(OUTPUT built_in_profiles.cpp
                   COMMAND pmusim_profile_table built_in_profiles.cpp
                   DEPENDS pmusim_profile_table)
set_source_files_properties(built_in_profiles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(pmusim_model_library STATIC $<TARGET_OBJECTS:pmusim_model> built_in_profiles.cpp)
target_include_directories(pmusim_model_library PRIVATE ${PROJECT_SOURCE_DIR})
# It runs once, and optimising so long an initialiser is slow.
target_compile_options(pmusim_model_library PRIVATE -O0)
target_compile_features(pmusim_model_library INTERFACE cxx_std_20)
target_compile_definitions(pmusim_model_library INTERFACE ${PMUSIM_SYSTEMC_STANDARD})
set_target_properties(pmusim_model_library PROPERTIES OUTPUT_NAME pmusim-model EXPORT_NAME model)

# The headers include each other as "model/...", and users may write <pmusim/model/...>.
install(TARGETS pmusim_model_library EXPORT model
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/pmusim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/model DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pmusim
        FILES_MATCHING PATTERN *.h PATTERN tests EXCLUDE PATTERN examples EXCLUDE)
