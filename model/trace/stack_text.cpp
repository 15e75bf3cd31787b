#include "model/trace/stack_text.h"

#include "model/base/text.h"

#include <fmt/core.h>

#include <map>

namespace wakeline {
namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool leadsIntoScheduler(std::string_view name) {
    return name == "schedule" ||
           startsWithAny(name, {"__schedule", "schedule_", "__switch_to", "context_switch",
                                "finish_task_switch", "trace_sched_", "preempt_schedule"});
}

bool leadsIntoKernel(std::string_view name) {
    return name == "kthread" || startsWithAny(name, {"entry_",
                                                     "asm_",
                                                     "do_syscall",
                                                     "__do_syscall",
                                                     "system_call",
                                                     "x64_sys_call",
                                                     "__x64_",
                                                     "__ia32_",
                                                     "__arm64_",
                                                     "__riscv_",
                                                     "__s390",
                                                     "__se_",
                                                     "__do_sys",
                                                     "sys_",
                                                     "SyS_",
                                                     "ksys_",
                                                     "vfs_",
                                                     "el0",
                                                     "do_el0",
                                                     "invoke_syscall",
                                                     "ret_f",
                                                     "worker_thread",
                                                     "process_one_work",
                                                     "process_scheduled_works",
                                                     "do_fsync"});
}

} // namespace

SleepSite SleepSite::of(const Stack& stack) {
    SleepSite site;
    for (const Function* function : stack) {
        if (!function->isNamed)
            continue;
        if (!function->isKernel) {
            if (!startsWithAny(function->module,
                               {"libc.so", "libc-", "libpthread", "libstdc++", "libc++", "ld-musl"}))
                site.caller = function;
            continue;
        }
        site.isForIo = site.isForIo.value_or(false) || contains(function->name, "io_schedule");
        if (leadsIntoScheduler(function->name))
            continue;
        site.function = function;
        if (site.under == nullptr && !leadsIntoKernel(function->name))
            site.under = function;
    }
    if (site.under == site.function)
        site.under = nullptr;
    if (site.function == nullptr)
        std::swap(site.function, site.caller);
    return site;
}

std::string SleepSite::phrase() const {
    if (function == nullptr)
        return {};
    return "in " + function->name + (under != nullptr ? " under " + under->name : "") +
           (caller != nullptr ? ", called from " + caller->name : "");
}

void appendFoldedName(std::string& out, std::string_view name) {
    const std::size_t start = out.size();
    for (char& c : std::span(out += name).subspan(start))
        c = c == ';' ? ':' : c == '\n' || c == '\r' ? ' ' : c;
}

std::string foldedText(const Stack& stack) {
    std::string text;
    for (const Function* function : stack)
        appendFoldedName(text += text.empty() ? "" : ";", function->name);
    return text;
}

std::string sayMissingSymbols(const Stack& functions) {
    constexpr std::size_t mostListed = 3;
    std::map<std::string_view, std::size_t> unnamed;
    bool lacksKernel = false;
    for (const Function* function : functions) {
        lacksKernel = lacksKernel || (!function->isNamed && function->isKernel);
        // Such as [vdso], and the code of a JIT compiler, which lie in no file.
        if (!function->isNamed && !function->isKernel && !function->module.empty() &&
            !function->module.starts_with('[') && function->module != "anon")
            ++unnamed[function->module];
    }
    std::vector<std::string> names;
    names.reserve(unnamed.size());
    for (const auto& [name, count] : unnamed)
        names.emplace_back(name);
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return unnamed[name]; });
    if (names.size() > mostListed + 1) {
        names.resize(mostListed);
        names.push_back(counted(unnamed.size() - mostListed, "other file"));
    }
    if (lacksKernel)
        names.insert(names.begin(), "the kernel");
    if (names.empty())
        return {};
    return fmt::format(
        "Symbols are missing for {}: put {}{}{} in a folder, and give it to --symbols or File > Symbols.",
        listInWords(names, "and"), lacksKernel ? "that boot's /proc/kallsyms" : "",
        lacksKernel && !unnamed.empty() ? " and " : "", unnamed.empty() ? "" : "the same build, unstripped,");
}

} // namespace wakeline
