#pragma once

#include "operations/crowd/oracle.hpp"
#include "operations/crowd/story_writer.hpp"

namespace rigcoat::conformance {

/// Collects a planner's plans as a story that reads back all that an engine draws.
class planned_story {
public:
    void add(const crowd_plan& plan);

    [[nodiscard]] const story& plans() const { return plans_; }
    [[nodiscard]] buffers request() const { return story_request(plans_); }

private:
    void read(crowd_buffer from, std::size_t element_bytes, std::size_t first, std::size_t count,
              bool floats = false);
    void read_weather(const crowd_weather_buffers& from, const crowd_body& body);

    story plans_;
    /// Only the device knows where a snow mesh lies.
    crowd_oracle::device device_;
    std::size_t run_ = 0;
};

}  // namespace rigcoat::conformance
