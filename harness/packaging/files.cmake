# What is installed besides the two libraries. No file names its prefix, so a tree can be moved.
include(CMakePackageConfigHelpers)

set(data ${CMAKE_INSTALL_DATADIR}/pmusim)
install(TARGETS pmusim)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_SOURCE_DIR}/traces
                  ${PROJECT_SOURCE_DIR}/model/profiles
        DESTINATION ${data} PATTERN built_in.h EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/model/examples/ DESTINATION ${data}/examples/model)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/harness/programs/examples/ DESTINATION ${data}/examples/perf)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC USE_SOURCE_PERMISSIONS)

# pmusim_install_output(COMMAND FILE FOLDER [FILTER...]): installs what `pmusim COMMAND` prints.
function(pmusim_install_output command file folder)
  add_custom_command(OUTPUT ${file}
                     COMMAND pmusim ${command} > ${file}.new
                     COMMAND ${ARGN} < ${file}.new > ${file}
                     DEPENDS pmusim)
  target_sources(installed_files PRIVATE ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder})
endfunction()

add_custom_target(installed_files ALL)
add_dependencies(installed_files pmusim pmusim_perf pmusim_model_library)
pmusim_install_output(manual pmusim.1.gz ${CMAKE_INSTALL_MANDIR}/man1 gzip -9n)
pmusim_install_output(completion pmusim.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions cat)
pmusim_install_output(schema scenario.schema.json ${data} cat)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/pmusim)
foreach(component model perf)
  install(EXPORT ${component} NAMESPACE pmusim:: FILE pmusim-${component}.cmake
          DESTINATION ${package})
endforeach()
write_basic_package_version_file(pmusim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES pmusim-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/pmusim-config-version.cmake
        DESTINATION ${package})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(pmusim-perf.pc.in pmusim-perf.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/pmusim-perf.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
