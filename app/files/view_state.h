#pragma once

#include "app/files/workspace.h"
#include "views/panels/trace_view.h"

namespace wakeline {

Workspace workspaceOf(TraceView& view);

/// Adds the workspace's pins, plots, pairs and bookmarks to what the view has, and sets its search and
/// visible range. Returns sentences on what does not fit this trace, or nothing.
QString applyWorkspace(const Workspace& workspace, TraceView& view);

} // namespace wakeline
