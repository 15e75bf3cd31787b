#include "tests/fuzz/exercise.h"
#include "tests/fuzz/targets.h"

#include <cstdlib>

// One program serves every target, and WAKELINE_FUZZ_TARGET chooses.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace wakeline::fuzzing;
    static const Target target = [] {
        const char* name = std::getenv("WAKELINE_FUZZ_TARGET");
        const auto found =
            std::ranges::find(targets(), std::string_view(name != nullptr ? name : ""), &Target::name);
        require(found != targets().end(), "WAKELINE_FUZZ_TARGET names a target");
        return *found;
    }();
    target.run({data, size}, 1);
    return 0;
}
