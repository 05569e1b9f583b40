# A project that takes two exported models as their CMakeLists.txt says. It enables no assembly.
cmake_minimum_required(VERSION 3.13)
project(firmware C)
add_subdirectory("${EXPORTS}/digits" digits)
add_subdirectory("${EXPORTS}/sensor" sensor)
add_subdirectory(firmware)
