#pragma once

#include "model/cache/cache_folder.h"

class QWidget;

namespace wakeline {

/// Says where the index cache is and how large, and offers to clear it.
void showCacheDialog(QWidget* parent, const CachePolicy& policy);

} // namespace wakeline
