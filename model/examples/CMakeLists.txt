# Builds against an installed pmusim: cmake -S . -B build [-DCMAKE_PREFIX_PATH=PREFIX]
cmake_minimum_required(VERSION 3.16)
project(pmusim_model_example CXX)

find_package(pmusim 0.1 REQUIRED COMPONENTS model)

add_executable(foreign_platform foreign_platform.cpp)
target_link_libraries(foreign_platform PRIVATE pmusim::model)
