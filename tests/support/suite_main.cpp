#include "tests/support/suite.h"

#include <fmt/core.h>

int main(int argc, char** argv) {
    const auto& suites = wakeline::testing::suites();
    if (argc > 1 && suites.contains(argv[1])) {
        const auto run = suites.at(argv[1]);
        argv[1] = argv[0];
        return run(argc - 1, argv + 1);
    }
    fmt::print(stderr, "Usage: {} SUITE [FUNCTION...] [Qt Test's options]\nThe suites are:\n", argv[0]);
    for (const auto& [name, run] : suites)
        fmt::print(stderr, "  {}\n", name);
    return 2;
}
