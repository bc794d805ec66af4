# find_package(pmusim [COMPONENTS model perf]) defines pmusim::perf, and pmusim::model if SystemC
# can be found: as the target SystemC::systemc, or else through pkg-config.

include("${CMAKE_CURRENT_LIST_DIR}/pmusim-perf.cmake")
set(pmusim_perf_FOUND TRUE)

if(NOT TARGET pmusim::model AND (NOT pmusim_FIND_COMPONENTS OR model IN_LIST pmusim_FIND_COMPONENTS))
  set(pmusim_systemc SystemC::systemc)
  if(NOT TARGET ${pmusim_systemc})
    set(pmusim_systemc PkgConfig::pmusim_systemc)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(pmusim_systemc QUIET IMPORTED_TARGET systemc)
    endif()
  endif()
  if(TARGET ${pmusim_systemc})
    include("${CMAKE_CURRENT_LIST_DIR}/pmusim-model.cmake")
    target_link_libraries(pmusim::model INTERFACE ${pmusim_systemc})
  endif()
endif()
if(TARGET pmusim::model)
  set(pmusim_model_FOUND TRUE)
endif()

foreach(pmusim_component IN LISTS pmusim_FIND_COMPONENTS)
  if(pmusim_FIND_REQUIRED_${pmusim_component} AND NOT pmusim_${pmusim_component}_FOUND)
    set(pmusim_FOUND FALSE)
    set(pmusim_NOT_FOUND_MESSAGE "no component '${pmusim_component}'. There is 'perf', and 'model' \
if SystemC is found (on Debian: apt install libsystemc-dev pkgconf)")
  endif()
endforeach()
