// What needs no libFuzzer:
//   damage_pass damage ROUNDS    runs the kept inputs, and that many cut and changed copies of each seed
//   damage_pass races            is for ThreadSanitizer
//   damage_pass seeds FOLDER     writes each target's small seeds to FOLDER/TARGET

#include "model/base/text.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/races.h"
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/targets.h"

#include <fmt/core.h>

#include <fstream>
#include <random>

namespace wakeline::fuzzing {
namespace {

std::string damagedCopy(std::string bytes, std::mt19937& random) {
    if (random() % 3 == 0)
        return bytes.substr(0, random() % bytes.size());
    for (auto changes = random() % 4 + 1; changes > 0; --changes) {
        const std::array<std::uint64_t, 4> values{0, 0xff, random(), std::uint64_t{'0'} + random() % 10};
        bytes[random() % bytes.size()] = static_cast<char>(values[random() % values.size()]);
    }
    return bytes;
}

void runDamage(const Target& target, int rounds) {
    std::mt19937 random(8);
    int kept = 0;
    for (const auto& entry : std::filesystem::directory_iterator(WAKELINE_SOURCE_DIR "/tests/fuzz/kept")) {
        if (entry.path().extension().string().substr(1) == target.name) {
            target.run(fileBytes(entry.path()), 1);
            ++kept;
        }
    }
    int accepted = 0;
    int copies = 0;
    for (const std::string& seed : seedsOf(target.name)) {
        if (!target.run(seed, 2))
            require(false,
                    fmt::format("{} accepts the seed {}", target.name, validUtf8(seed.substr(0, 900))));
        for (int round = 0; round < rounds; ++round, ++copies)
            accepted += target.run(damagedCopy(seed, random), 1) ? 1 : 0;
    }
    fmt::print("{}: {} kept inputs; {} damaged copies, of which {} were accepted\n", target.name, kept,
               copies, accepted);
}

void writeSeeds(const Target& target, const std::filesystem::path& folder) {
    // run.sh takes no longer input. What is left of a real recording would cost much and teach little.
    constexpr std::size_t largestSeed = 8192;
    std::filesystem::create_directories(folder);
    int number = 0;
    for (const std::string& seed : seedsOf(target.name)) {
        if (seed.size() <= largestSeed)
            std::ofstream(folder / fmt::format("seed-{}", ++number)) << seed;
    }
}

int runCommand(std::string_view command, std::string_view argument) {
    if (command == "races") {
        runRaces();
    } else if (const auto rounds = parseNumber<int>(argument); command == "damage" && rounds) {
        for (const Target& target : targets())
            runDamage(target, *rounds);
    } else if (command == "seeds" && !argument.empty()) {
        for (const Target& target : targets())
            writeSeeds(target, std::filesystem::path(argument) / target.name);
    } else {
        fmt::print(stderr, "Usage: damage_pass damage ROUNDS | races | seeds FOLDER\n");
        return 2;
    }
    return 0;
}

} // namespace
} // namespace wakeline::fuzzing

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a fault, and aborts like the others
int main(int count, char** arguments) {
    return wakeline::fuzzing::runCommand(count > 1 ? arguments[1] : "", count > 2 ? arguments[2] : "");
}
