#include "views/timeline/ruler.h"

#include <QTest>

using namespace wakeline;

/// Times as text, and as pixels.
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

    void zoomsToNanosecondsAndBack() {
        const TimeRange trace{wallClock, wallClock + 3'600'000'000'000};
        const Timestamp anchor = wallClock + 1'234'567'890'123;
        Viewport viewport(trace);
        for (int step = 0; step < 100; ++step) {
            viewport.zoom(0.7, anchor);
            QVERIFY(viewport.visible().contains(anchor));
        }
        QCOMPARE(viewport.visible().length(), Viewport::shortest);
        const TimeScale scale(viewport.visible(), trace.start, 1000);
        QCOMPARE(scale.x(anchor + 1) - scale.x(anchor), 100.0);
        QCOMPARE(scale.time(scale.x(anchor)), anchor);
        QVERIFY(scale.x(trace.start) > -1000 && scale.x(trace.end) < 2000);
        for (int step = 0; step < 4000; ++step)
            viewport.zoom(1.01, anchor);
        QCOMPARE(viewport.visible(), trace);
    }

    void staysInsideTheTrace() {
        Viewport viewport({100, 1100});
        viewport.show({200, 300});
        viewport.remember();
        viewport.pan(timeLimit);
        QCOMPARE(viewport.visible(), (TimeRange{1000, 1100}));
        QVERIFY(viewport.goBack());
        QCOMPARE(viewport.visible(), (TimeRange{200, 300}));
        QVERIFY(!viewport.goBack());
        QCOMPARE(Viewport({7, 7}).visible().length(), Viewport::shortest);
    }

    void panningKeepsTheGridOfPixels() {
        const auto fraction = [](Timestamp start) {
            const double x = TimeScale({start, start + 1'000'000}, 0, 997).x(5'600'000);
            return x - std::floor(x);
        };
        QVERIFY(std::abs(fraction(5'000'000) - fraction(5'123'457)) < 1e-6);
    }

    void rulerLabelsOneTimeAndThenDistances() {
        const Ruler ruler(TimeScale({9'034'100'000, 9'040'100'000}, 0, 600), {}, 150);
        QStringList labels;
        for (const Ruler::Tick& tick : ruler.ticks)
            labels << tick.label;
        QCOMPARE(labels, QStringList({"9.036 s", "+2 ms", "+4 ms"}));
    }
};

QTEST_APPLESS_MAIN(TestTime)
#include "tst_time.moc"
