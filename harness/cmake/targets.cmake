# The functions that every folder's CMakeLists.txt is written in.

function(pmusim_compile_options target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${PMUSIM_WERROR}>:-Werror>)
  # GCC 12 reports overlap in std::string concatenations that have none (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# pmusim_library(NAME [FOLDERS dir...] [PUBLIC lib...] [PRIVATE lib...])
# Makes pmusim_NAME of the .cpp files in this folder, or in FOLDERS.
function(pmusim_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS .)
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  if(NOT sources)
    add_library(pmusim_${name} INTERFACE)
    return()
  endif()
  add_library(pmusim_${name} STATIC ${sources})
  pmusim_compile_options(pmusim_${name})
  target_link_libraries(pmusim_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# pmusim_tests(NAME [OWN_MAIN] [LIBRARIES lib...])
# Makes NAME_tests of the .cpp files in this folder's tests/.
function(pmusim_tests name)
  cmake_parse_arguments(arg "OWN_MAIN" "" "LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS tests/*.cpp)
  if(NOT BUILD_TESTING OR NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  pmusim_compile_options(${name}_tests)
  # Test code is large and runs once, so optimising it costs more than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE PMUSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gmock)
  if(NOT arg_OWN_MAIN)
    target_link_libraries(${name}_tests PRIVATE GTest::gtest_main)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# pmusim_embed(TARGET FUNCTION BASE GLOB...)
# Compiles files into TARGET, so that the program needs nothing beside it. Defines
# `std::span<const pmusim::EmbeddedFile> pmusim::FUNCTION()`, with names relative to BASE.
function(pmusim_embed target function base)
  list(TRANSFORM ARGN PREPEND ${base}/)
  file(GLOB paths CONFIGURE_DEPENDS ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} "-DPATHS=${paths}"
            -DOUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
