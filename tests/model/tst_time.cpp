#include "model/base/time_text.h"
#include "tests/support/suite.h"

#include <QTest>

namespace wakeline::testing::time_suite {

/// Times as text.
class TestTime : public QObject {
    Q_OBJECT

    /// Far beyond what a double holds exactly.
    static constexpr Timestamp wallClock = 1'798'000'000'123'456'789;

private slots:
    void parsesEveryDigit() {
        const auto resolved = [](const char* text, bool countsNanoseconds = true) {
            const auto time = TimeArgument::parse(text);
            return time ? time->resolve({"", countsNanoseconds}, 1000) : -1;
        };
        QCOMPARE(resolved("1798000000.123456789"), wallClock);
        QCOMPARE(resolved("1798000000123456789ns"), wallClock);
        QCOMPARE(resolved("164.689822"), 164'689'822'000);
        QCOMPARE(resolved("+1.5s"), 1'500'001'000);
        QCOMPARE(resolved("+.2ms"), 201'000);
        QCOMPARE(resolved("3 µs"), 3000);
        QCOMPARE(resolved("-2us"), -2000);
        QCOMPARE(resolved("250", false), 250);
        QCOMPARE(resolved("99999999999999"), timeLimit);
        for (const char* bad : {"", "+", ".", "ms", "1,5", "1.2.3", "1e9", "5min", "--1"})
            QVERIFY2(!TimeArgument::parse(bad), bad);
    }

    void printsEveryDigit() {
        const Clock clock;
        QCOMPARE(clock.time(wallClock), "1798000000.123456789");
        QCOMPARE(clock.time(-5), "-0.000000005");
        QCOMPARE(clock.exactDuration(6'737'653), "6.737653 ms");
        QCOMPARE(clock.exactDuration(100), "100 ns");
        QCOMPARE(clock.exactDuration(0), "0 ns");
        QCOMPARE(clock.exactDuration(10'000'000'000), "10 s");
        QCOMPARE(clock.roundedDuration(6'737'653), "6.74 ms");
        QCOMPARE(clock.roundedDuration(999'499), "999 µs");
        QCOMPARE(clock.roundedDuration(999'500), "1.00 ms");
        QCOMPARE(clock.roundedDuration(-99'960), "-100 µs");
        QCOMPARE(clock.roundedDuration(9'996), "10.0 µs");
        QCOMPARE((Clock{"counter", false}.roundedDuration(6'737'653)), "6,737,653 ticks");
    }
};

const Suite<TestTime> suite("time");

} // namespace wakeline::testing::time_suite

#include "tst_time.moc"
