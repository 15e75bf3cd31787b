#pragma once

namespace wakeline::fuzzing {

/// Loads, filters and exports each format on several threads, with and without cancelling, for
/// ThreadSanitizer to watch.
void runRaces();

} // namespace wakeline::fuzzing
