cmake_minimum_required(VERSION 3.16...3.25)
project(engine LANGUAGES CXX)

# FETCH holds the arguments that say where rigcoat comes from. Without it, rigcoat is installed.
if(FETCH)
  include(FetchContent)
  FetchContent_Declare(rigcoat ${FETCH})
  FetchContent_MakeAvailable(rigcoat)
else()
  find_package(rigcoat 2 QUIET)
  if(rigcoat_FOUND)
    message(FATAL_ERROR "version ${rigcoat_VERSION} was taken for version 2")
  endif()
  find_package(rigcoat 1.0 REQUIRED)
endif()

add_executable(engine main.cpp)
target_link_libraries(engine PRIVATE rigcoat::rigcoat)

if(NOT EXISTS "${rigcoat_GLSL_DIR}/rigcoat/skin.glsl" OR NOT EXISTS "${rigcoat_HLSL_DIR}/rigcoat/skin.hlsli")
  message(FATAL_ERROR "the shader folders are wrong")
endif()
