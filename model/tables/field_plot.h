#pragma once

#include "model/reports/field_plot.h" // OLD: goes when the window includes that.
