# In your own project: add_subdirectory(this/folder), and target_link_libraries(game PRIVATE amble::amble).
# C# needs a shared library: configure with -DBUILD_SHARED_LIBS=ON.
cmake_minimum_required(VERSION 3.18)
project(amble LANGUAGES C CXX)

add_library(amble amble.cpp)
add_library(amble::amble ALIAS amble)
target_include_directories(amble PUBLIC .)
target_compile_features(amble PRIVATE cxx_std_17)
set_target_properties(amble PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                       POSITION_INDEPENDENT_CODE ON)
if(BUILD_SHARED_LIBS)
  target_compile_definitions(amble PUBLIC AMBLE_SHARED)
endif()
if(UNIX)
  # A project that is all C links with the C compiler, which does not add it.
  target_link_libraries(amble PUBLIC m)
endif()
if(WIN32)
  # MinGW would name it libamble.dll, which C# does not look for.
  set_target_properties(amble PROPERTIES PREFIX "")
endif()
if(MSVC)
  target_compile_options(amble PRIVATE /GR- /bigobj)
else()
  target_compile_options(amble PRIVATE -fno-exceptions -fno-rtti -fno-math-errno)
  # CMake's own -O3 makes the library about a third larger.
  target_compile_options(amble PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:Release>:-ftree-vectorize>)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  if(EXISTS "${PROJECT_SOURCE_DIR}/walk.c")
    add_executable(walk walk.c)
    target_link_libraries(walk PRIVATE amble)
  endif()
endif()
