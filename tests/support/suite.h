#pragma once

#include <QCoreApplication>
#include <QTest>

#include <map>
#include <string>

namespace wakeline::testing {

using SuiteRunner = int (*)(int argc, char** argv);

/// The suites of this test program, by name.
inline std::map<std::string, SuiteRunner>& suites() {
    static std::map<std::string, SuiteRunner> all;
    return all;
}

/// Takes the place of QTEST_MAIN, so that a folder's suites can share one program and be compiled as one
/// unit.
template <typename Test, typename Application = QCoreApplication>
struct Suite {
    explicit Suite(const char* name) {
        suites()[name] = [](int argc, char** argv) {
            const Application application(argc, argv);
            Application::setAttribute(Qt::AA_Use96Dpi);
            Test test;
            return QTest::qExec(&test, argc, argv);
        };
    }
};

} // namespace wakeline::testing
