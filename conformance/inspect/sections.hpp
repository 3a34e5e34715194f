#pragma once

#include "inspect/page.hpp"
#include "inspect/report.hpp"
#include "inspect/studio.hpp"
#include "inspect/subject.hpp"

// Each feature's part of the page: its words, figures and pictures.
namespace rigcoat::conformance {

struct weights_findings;
struct cor_findings;
struct weld_findings;
struct shelter_findings;
struct snow_findings;
struct wetness_findings;

void describe(section& out, const subject& what, const weights_findings& found, studio& pictures);
void describe(section& out, const subject& what, const cor_findings& found, studio& pictures);
void describe(section& out, const subject& what, const weld_findings& found, studio& pictures);
void describe(section& out, const subject& what, const shelter_findings& found, studio& pictures);
void describe(section& out, const subject& what, const snow_findings& found, studio& pictures);
void describe(section& out, const subject& what, const wetness_findings& found, studio& pictures);

}  // namespace rigcoat::conformance
