#pragma once

#include "app/files/time_arguments.h"

#include <QWidget>

#include <functional>

namespace wakeline {

/// Asks which part of a trace to load, and calls `take` unless the user cancels.
void askForPart(QWidget* parent, const std::function<void(const TimeArguments&)>& take);

} // namespace wakeline
