#pragma once

#include "operations/choices.hpp"
#include "operations/operation.hpp"

namespace rigcoat::conformance::crowd_cases {

// Stories that are written by hand.
std::vector<test_case> transfers();
std::vector<test_case> weld();
std::vector<test_case> bodies(bool about_centres);
std::vector<test_case> weather();

buffers random_transfers(choices& draw);
buffers random_weld(choices& draw);
buffers random_bodies(choices& draw, bool about_centres);

/// Which of the operations' passes a planner's story may have.
enum class features : std::uint8_t { bodies, cor_bodies, weather };

// Stories that the planner makes.
std::vector<test_case> planned(features allowed);
std::vector<test_case> planned_for(const character& who, features allowed);
buffers random_planned(choices& draw, features allowed);

}  // namespace rigcoat::conformance::crowd_cases
