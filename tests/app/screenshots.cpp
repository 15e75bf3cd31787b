// Makes the manual's pictures from the real main window, the sample and the tests' host and guest. `./dev
// screenshots` runs it.
//
//     screenshots FOLDER

#include "app/window/appearance.h"
#include "tests/support/host_and_guest.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QTableView>

using namespace wakeline;
using namespace wakeline::testing;

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (argc != 2)
        return 2;
    setUpApplication();
    WindowDriver driver(samplePath, {1440, 860}, nullptr, WindowDriver::Start::AsItOpens);
    const auto save = [&](const char* name) {
        auto* status = driver.find<QLabel>("status");
        status->setText(QFileInfo(status->text()).fileName()); // not where this checkout happens to be
        WindowDriver::settle();
        driver.window.grab(); // asks for the tracks that are worked out once in view
        WindowDriver::settle();
        if (!driver.window.grab().save(QApplication::arguments().at(1) + '/' + name))
            qFatal("cannot write %s", name);
    };
    save("open.png");

    driver.press(Qt::Key_Escape);
    driver.showPanel(waitsPanel);
    driver.click(driver.find<QTableView>("worst-waits")->viewport(), {40, 8});
    save("why.png");

    driver.press(Qt::Key_I);
    save("cpu-details.png");

    driver.press(Qt::Key_I);
    driver.session().selection.select(std::nullopt);
    driver.showPanel(eventsPanel);
    auto* names = driver.find<QComboBox>("eventNames");
    names->setCurrentIndex(names->findData("sched_switch"));
    driver.session().navigator.show({worstWait.start - 20'000'000, worstWait.end + 20'000'000});
    driver.session().recipes.add(PlotRequest{"sched_switch", "next_prio", "cpu == 1"});
    driver.session().search.set({"next_prio < 100", true});
    save("filter.png");

    const HostAndGuest files;
    TraceRequest request{files.host.toStdString()};
    request.with = {{files.guest.toStdString()}};
    driver.window.open(std::make_shared<TraceLoad>(request, 0), {});
    WindowDriver::settle();
    save("machines.png");
}
