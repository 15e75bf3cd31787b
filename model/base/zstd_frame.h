#pragma once

#include <string_view>

namespace wakeline {

/// One whole frame, which is valid until this thread's next call.
std::string_view zstdFrameOf(std::string_view plain, int level);

} // namespace wakeline
