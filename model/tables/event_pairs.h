#pragma once

#include "model/reports/event_pairs.h" // OLD: goes when the window includes that.
