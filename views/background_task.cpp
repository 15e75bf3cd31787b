#include "views/background_task.h"

#include <QFutureWatcher>
#include <QThreadPool>
#include <QtConcurrentRun>

namespace wakeline {
namespace {

/// Touched on the GUI thread only.
int runningTasks = 0;

/// A long search must not keep the table's rows waiting for a thread, however few cores there are.
constexpr int poolThreads = 16;

} // namespace

BackgroundTask::BackgroundTask(unsigned threads, QObject* parent) : QObject(parent), threads_(threads) {
    QThreadPool::globalInstance()->setMaxThreadCount(poolThreads);
}

BackgroundTask::~BackgroundTask() {
    blockSignals(true);
    cancel();
}

bool BackgroundTask::anyRunning() {
    return runningTasks != 0;
}

void BackgroundTask::setJob(std::shared_ptr<Job> job) {
    if (job_)
        job_->cancel();
    runningTasks += (job ? 1 : 0) - (job_ ? 1 : 0);
    job_ = std::move(job);
    emit runningChanged();
}

void BackgroundTask::cancel() {
    if (job_)
        setJob(nullptr);
}

void BackgroundTask::launch(const std::shared_ptr<Job>& job, std::function<Completion(Job&)> work) {
    auto* watcher = new QFutureWatcher<Completion>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher, job] {
        watcher->deleteLater();
        if (job != job_)
            return;
        const Completion completion = watcher->result();
        setJob(nullptr);
        completion();
    });
    // `this` is used only by a completion, which the watcher above calls while the task still exists.
    watcher->setFuture(QtConcurrent::run([this, job, work = std::move(work)]() -> Completion {
        try {
            return work(*job);
        } catch (const Cancelled&) {
            return [] {};
        } catch (const std::bad_alloc&) {
            return [this] { emit failed("There is not enough memory for that."); };
        } catch (const std::exception& error) {
            return [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
    }));
    setJob(job);
}

} // namespace wakeline
