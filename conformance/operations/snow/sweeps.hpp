#pragma once

#include "operations/shelter/sweeps.hpp"
#include "operations/snow/cases.hpp"

namespace rigcoat::conformance::snow_samples {

using shelter_ops::nth_grid, shelter_ops::origin_in, shelter_ops::width_in;
using sweeps::case_list, sweeps::changed, sweeps::edge_source, sweeps::replaced, sweeps::sweep;

/// Valid options whose rules have any length, from floats that are often ties.
snow_options wide_options(edge_source& random);

case_list rules_sweep();
case_list motion_sweep();
case_list clock_sweep();
case_list recall_sweep();
case_list cap_sweep();
case_list rebase_sweep();
case_list tick_sweep();
case_list resample_sweep();
case_list mesh_sweep();
case_list ride_sweep();
case_list depth_sweep();

sweeps::request_maker rules_request, clock_request, recall_request, cap_request, rebase_request, tick_request,
    resample_request, mesh_request, ride_request, depth_request;

}  // namespace rigcoat::conformance::snow_samples
