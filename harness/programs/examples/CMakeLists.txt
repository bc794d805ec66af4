# Builds against an installed pmusim: cmake -S . -B build [-DCMAKE_PREFIX_PATH=PREFIX]
cmake_minimum_required(VERSION 3.16)
project(pmusim_perf_examples C)

find_package(pmusim 0.1 REQUIRED COMPONENTS perf)

foreach(example sample_branches self_monitor)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE pmusim::perf)
endforeach()
