cmake_minimum_required(VERSION 3.16...3.25)
project(engine LANGUAGES CXX)

# FETCH holds the arguments that say where rigcoat comes from. Without it, rigcoat is installed.
if(FETCH)
  include(FetchContent)
  FetchContent_Declare(rigcoat ${FETCH})
  FetchContent_MakeAvailable(rigcoat)
else()
  find_package(rigcoat 3 QUIET)
  if(rigcoat_FOUND)
    message(FATAL_ERROR "version ${rigcoat_VERSION} was taken for version 3")
  endif()
  find_package(rigcoat 1.0 REQUIRED)
endif()

add_executable(engine main.cpp)
target_link_libraries(engine PRIVATE rigcoat::rigcoat)

foreach(shader "${rigcoat_GLSL_DIR}/rigcoat/skin.glsl" "${rigcoat_HLSL_DIR}/rigcoat/skin.hlsli"
    "${rigcoat_HLSL_DIR}/passes/weld_apply.hlsl" "${rigcoat_OPENGL_DIR}/passes/weld_apply.comp"
    "${rigcoat_WGSL_DIR}/passes/weld_apply.wgsl")
  if(NOT EXISTS "${shader}")
    message(FATAL_ERROR "a shader folder is wrong: there is no ${shader}")
  endif()
endforeach()
