#pragma once

#include "model/base/job.h"

#include <QObject>

#include <memory>

namespace wakeline {

/// Runs one piece of work at a time off the GUI thread. Starting another cancels the one before, whose result
/// is then never delivered. Work may outlive its owner, so it must capture by value.
class BackgroundTask : public QObject {
    Q_OBJECT

public:
    /// `threads` is as for Job.
    explicit BackgroundTask(unsigned threads, QObject* parent = nullptr);
    ~BackgroundTask() override;

    /// Runs `work(Job&)` in the background, then `done(result)` on the GUI thread. Pass `job` for work that
    /// has begun already.
    template <typename Work, typename Done>
    void start(Work work, Done done, const std::shared_ptr<Job>& job = nullptr) {
        launch(job ? job : std::make_shared<Job>(threads_),
               [work = std::move(work), done = std::move(done)](Job& running) -> Completion {
                   return [result = std::make_shared<decltype(work(running))>(work(running)), done] {
                       done(std::move(*result));
                   };
               });
    }
    void cancel();

    [[nodiscard]] bool isRunning() const { return job_ != nullptr; }
    [[nodiscard]] double progress() const { return job_ ? job_->progress() : 0; }
    /// Whether any task of the program has a result still to deliver.
    static bool anyRunning();
    /// The same, or whether cancelled work has yet to stop.
    static bool anyThreadLeft();

signals:
    void runningChanged();
    void failed(const QString& message);

private:
    using Completion = std::function<void()>;

    void launch(const std::shared_ptr<Job>& job, std::function<Completion(Job&)> work);
    void setJob(std::shared_ptr<Job> job);

    unsigned threads_;
    std::shared_ptr<Job> job_;
};

} // namespace wakeline
