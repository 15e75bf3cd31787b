#include "app/files/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <iostream>

namespace wakeline {
namespace {

using namespace std::chrono_literals;

/// The one line that all share.
struct TerminalLine {
    std::mutex mutex;
    std::size_t width = 0;
    std::chrono::steady_clock::time_point quietUntil;

    static TerminalLine& instance() {
        static TerminalLine line;
        return line;
    }

    /// With no escape codes, which some terminals would print.
    void show(const std::string& text) {
        if (const std::size_t before = std::exchange(width, text.size()); before + width != 0)
            std::cerr << fmt::format("\r{:<{}}\r", text, before);
    }
    void eraseUntil(std::chrono::steady_clock::time_point time) {
        const std::lock_guard lock(mutex);
        show({});
        quietUntil = std::max(quietUntil, time);
    }
};

} // namespace

ProgressLine::ProgressLine(const Job& job) {
    if (isatty(STDERR_FILENO) != 0)
        thread_ = std::jthread([this, &job](const std::stop_token& stop) { run(job, stop); });
}

ProgressLine::~ProgressLine() {
    thread_ = {};
    erase();
}

void ProgressLine::run(const Job& job, const std::stop_token& stop) {
    TerminalLine& line = TerminalLine::instance();
    std::condition_variable_any stopped;
    std::unique_lock lock(line.mutex);
    for (auto pause = 1000ms; !stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
         pause = 100ms) {
        const pid_t foreground = tcgetpgrp(STDERR_FILENO);
        if (std::chrono::steady_clock::now() >= line.quietUntil &&
            (foreground < 0 || foreground == getpgrp()))
            line.show(fmt::format("wakeline: {}... {:.0f} %", activity_.load(), job.progress() * 100));
    }
}

void ProgressLine::erase() {
    TerminalLine::instance().eraseUntil(std::chrono::steady_clock::now() + 100ms);
}

void ProgressLine::end() {
    TerminalLine::instance().eraseUntil(std::chrono::steady_clock::time_point::max());
}

} // namespace wakeline
