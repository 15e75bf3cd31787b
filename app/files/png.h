#pragma once

#include "model/base/job.h"

#include <QImage>

#include <string>

namespace wakeline {

/// A PNG of the image, without its alpha. QImageWriter tries five filters on every row, which takes longer
/// than loading a million events; on a picture of a window, one filter and run lengths do as well.
std::string encodePng(const QImage& image, const Job& job);

} // namespace wakeline
