#include "views/common/background_task.h"

#include <QCoreApplication>
#include <QPointer>

#include <atomic>
#include <future>
#include <list>
#include <system_error>

namespace wakeline {
namespace {

/// Touched on the GUI thread only.
int runningTasks = 0;

/// Gives each piece of work a thread, so that a long search never keeps a table's rows waiting, and hands
/// what it returns to the GUI thread. Not Qt's pool, whose locks ThreadSanitizer cannot see.
class TaskThreads : public QObject {
public:
    using Completion = std::function<void()>;

    /// It goes with the application, and waits for its threads.
    static TaskThreads& instance() {
        static std::unique_ptr<TaskThreads> threads;
        if (!threads) {
            threads = std::make_unique<TaskThreads>();
            qAddPostRoutine([] { threads.reset(); });
        }
        return *threads;
    }

    /// `work` must not throw. `otherwise` stands in for its result if no thread can be started.
    void run(std::function<Completion()> work, Completion otherwise,
             std::function<void(const Completion&)> deliver) {
        Run& run = runs_.emplace_back();
        run.deliver = std::move(deliver);
        try {
            run.thread = std::async(std::launch::async, [this, &run, work = std::move(work)]() mutable {
                // What the work holds may be a whole trace, which takes too long to free on the GUI thread.
                finish(run, [&] { return std::exchange(work, nullptr)(); }());
            });
        } catch (const std::system_error&) {
            finish(run, std::move(otherwise));
        }
    }

    [[nodiscard]] bool isIdle() const { return runs_.empty(); }

protected:
    void customEvent(QEvent* /*event*/) override {
        const auto done = std::ranges::find_if(runs_, [](const Run& run) { return run.isDone.load(); });
        std::list<Run> taken; // a completion may start more work
        taken.splice(taken.end(), runs_, done);
        done->deliver(done->result);
    }

private:
    struct Run {
        std::function<void(const Completion&)> deliver;
        Completion result;
        std::atomic<bool> isDone = false;
        /// Last, so that the thread has ended before the rest goes.
        std::future<void> thread;
    };

    /// Posts one event for each run.
    void finish(Run& run, Completion result) {
        run.result = std::move(result);
        run.isDone = true;
        QCoreApplication::postEvent(this, new QEvent(QEvent::User));
    }

    std::list<Run> runs_;
};

} // namespace

BackgroundTask::BackgroundTask(unsigned threads, QObject* parent) : QObject(parent), threads_(threads) {}

BackgroundTask::~BackgroundTask() {
    blockSignals(true);
    cancel();
}

bool BackgroundTask::anyRunning() {
    return runningTasks != 0;
}

bool BackgroundTask::anyThreadLeft() {
    return !TaskThreads::instance().isIdle();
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
    // Only a completion uses `this`, and it is called only while the task still exists.
    Completion outOfMemory = [this] { emit failed("There is not enough memory for that."); };
    TaskThreads::instance().run(
        [this, job, outOfMemory, work = std::move(work)]() -> Completion {
            try {
                return work(*job);
            } catch (const Cancelled&) {
                return [] {};
            } catch (const std::bad_alloc&) {
                return outOfMemory;
            } catch (const std::exception& error) {
                return [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
            }
        },
        outOfMemory,
        [task = QPointer(this), job](const Completion& completion) {
            if (task != nullptr && task->job_ == job) {
                task->setJob(nullptr);
                completion();
            }
        });
    setJob(job);
}

} // namespace wakeline
