#pragma once

#include "views/session/desk.h"

#include <QWidget>

namespace wakeline {

/// The added files, with one of them moved so that the events selected on two machines coincide. Absent
/// unless the current machine and one of another file each have a selection.
std::optional<std::vector<TraceFile>> linedUpBySelection(const Desk& desk);

/// Lets the user move or remove an added trace, and calls `take` with the files that result.
void askToLineUp(QWidget* parent, const Desk& desk, const std::function<void(std::vector<TraceFile>)>& take);

} // namespace wakeline
