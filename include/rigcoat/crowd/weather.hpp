#pragma once

#include <cstdint>

#include <glm/mat4x4.hpp>

#include "records.hpp"

// What an engine tells the planner of the weather, and what it gets back.
namespace rigcoat::inline v1 {

/// How the weather behaves.
struct crowd_weather_options {};

/// The weather of one frame. The default is a fine day.
struct crowd_weather {
    float rain = 0.0F, snowfall = 0.0F;  ///< from 0 to 1
};

/// Where an avatar is. It holds until the next `pose`.
struct crowd_place {
    glm::mat4 placement{1.0F};  ///< from avatar space to the world
    std::uint32_t pixels = 0;   ///< its height on the screen
    bool teleported = false;    ///< it has no motion vectors in the next frame, and loses its snow
};

/// The buffers that draws read.
struct crowd_weather_buffers {};

/// Where one avatar's weather lies in them.
struct crowd_body_weather {};

}  // namespace rigcoat::inline v1
