#pragma once

#include "model/base/job.h"

#include <QWidget>
#include <functional>

namespace wakeline {

/// Paints the widget now, and returns what encodes that picture on any thread. The ending of `path` chooses
/// the format, which is PNG unless it names another. Throws Error for a format that cannot be written.
std::function<std::string()> imageOf(QWidget& widget, const QString& path);

} // namespace wakeline
