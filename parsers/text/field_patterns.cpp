#include "parsers/text/field_patterns.h"

#include "parsers/text/scan.h"

#include <map>

namespace wakeline::text {
namespace {

/// Event names, and a pattern for them. Those of one event are tried in this order.
constexpr std::pair<std::string_view, std::string_view> patternTable[] = {
    {"sched_switch", "prev_comm={} prev_pid={#} prev_prio={#} prev_state={@} ==> next_comm={} next_pid={#} "
                     "next_prio={#}"},
    {"sched_switch",
     "prev_comm={} prev_pid={#} prev_prio={#} prev_state={@} next_comm={} next_pid={#} next_prio={#}"},
    {"sched_switch",
     "{prev_comm}:{#prev_pid} [{#prev_prio}] {@prev_state} ==> {next_comm}:{#next_pid} [{#next_prio}]"},
    {"sched_waking sched_wakeup sched_wakeup_new", "comm={} pid={#} prio={#} target_cpu={#}"},
    {"sched_waking sched_wakeup sched_wakeup_new", "comm={} pid={#} prio={#} success={#} target_cpu={#}"},
    {"sched_waking sched_wakeup sched_wakeup_new", "{comm}:{#pid} [{#prio}] CPU:{#target_cpu}"},
    {"sched_waking sched_wakeup sched_wakeup_new", "{comm}:{#pid} [{#prio}] success={#} CPU:{#target_cpu}"},
    {"sched_waking sched_wakeup sched_wakeup_new",
     "{comm}:{#pid} [{#prio}]<CANT FIND FIELD success> CPU:{#target_cpu}"},
    {"sched_migrate_task", "comm={} pid={#} prio={#} orig_cpu={#} dest_cpu={#}"},
    {"sched_process_fork", "comm={parent_comm} pid={#parent_pid} child_comm={} child_pid={#}"},
    {"sched_process_fork", "parent_comm={} parent_pid={#} child_comm={} child_pid={#}"},
    {"sched_process_exec", "filename={} pid={#} old_pid={#}"},
    {"sched_process_exit sched_process_free sched_process_wait sched_wait_task", "comm={} pid={#} prio={#}"},
    {"sched_stat_runtime", "comm={} pid={#} runtime={#}"},
    {"sched_stat_wait sched_stat_sleep sched_stat_iowait sched_stat_blocked", "comm={} pid={#} delay={#}"},
    {"sched_blocked_reason", "pid={#} iowait={#io_wait} caller={caller}+0x{@}"},
    {"sched_blocked_reason", "pid={#} iowait={#io_wait} caller={@}"},
    {"task_newtask", "pid={#} comm={} clone_flags={$} oom_score_adj={#}"},
    {"task_rename", "pid={#} oldcomm={} newcomm={} oom_score_adj={#}"},
    {"task_rename", "oldcomm={} newcomm={} oom_score_adj={#}"},
    {"irq_handler_entry", "irq={#} name={}"},
    {"ipi_entry ipi_exit", "({reason})"},
    {"workqueue_execute_start workqueue_execute_end", "work struct {work}: function {@function}"},
    {"workqueue_execute_end workqueue_activate_work", "work struct {@work}"},
    {"clock_set_rate clock_enable clock_disable", "name={} state={#} cpu_id={#}"},
    {"clock_set_rate clock_enable clock_disable", "{name} state={#} cpu_id={#}"},
    {"clk_set_rate clk_set_rate_complete", "name={} rate={#}"},
    {"clk_set_rate clk_set_rate_complete", "{name} {#rate}"},
    {"binder_return", "cmd={$} {@name}"},
    {"rss_stat", "mm_id={#} curr={#} member={#} size={#}B"},
    {"rss_stat", "mm_id={#} curr={#} type={@} size={#}B"},
    {"rss_stat", "member={#} size={#}B"},
    {"sys_enter", "NR {#id} ({args})"},
    {"sys_exit", "NR {#id} = {#ret}"},
    {"sys_exit_", "0x{$ret}"},
    {"function", "ip={@} parent_ip={@}"},
    {"function", "{ip} <-- {@parent_ip}"},
    {"function", "{ip} <-{@parent_ip}"},
    {"function", "{ip}"},
    {"funcgraph_entry", "--> {func} ({#depth})"},
    {"funcgraph_exit", "<-- {func} ({#depth})"},
    {"context_switch", "{#prev_pid}:{#prev_prio}:{@prev_state} ==> "
                       "[{#next_cpu}]{#next_pid}:{#next_prio}:{@next_state} {next_comm}"},
    {"wakeup", "{#prev_pid}:{#prev_prio}:{@prev_state} + [{#next_cpu}]{#next_pid}:{#next_prio}:{@next_state} "
               "{next_comm}"},
    {"timerlat", "#{#seqnum} context {@context} timer_latency {#timer_latency} ns"},
    {"timerlat", "seq:{#seqnum}\tcontext:{#context}\ttimer_latency:{#timer_latency}"},
    {"osnoise", "{#runtime} {#noise} {@} {#max_sample} {#hw_count} {#nmi_count} {#irq_count} "
                "{#softirq_count} {#thread_count}"},
    {"osnoise", "noise:{#noise}\tmax_sample:{#max_sample}\thw:{#hw_count}\tnmi:{#nmi_count}\tirq:{#irq_count}"
                "\tsoftirq:{#softirq_count}\tthread:{#thread_count}"},
    {"hwlat", "#{#seqnum} inner/outer(us): {#duration}/{#outer_duration} ts:{@timestamp} count:{#count}"},
    {"hwlat", "#{#seqnum} inner/outer(us): {#duration}/{#outer_duration} ts:{@timestamp}"},
    {"irq_noise softirq_noise", "{desc}:{#vector} start {.start} duration {#duration} ns"},
    {"thread_noise", "{comm}:{#pid} start {.start} duration {#duration} ns"},
    {"sample_threshold", "start {.start} duration {#duration} ns interference {#interference}"},
    {"nmi_noise sample_threshold", "start {.start} duration {#duration} ns"},
    {"raw_data", "# {$id} buf: {buf}"},
    {"PERF_RECORD_COMM", "exec: {comm}:{#pid}/{#tid}"},
    {"PERF_RECORD_COMM", "{comm}:{#pid}/{#tid}"},
    {"PERF_RECORD_FORK PERF_RECORD_EXIT", "({#pid}:{#tid}):({#ppid}:{#ptid})"},
};

std::string_view takeValue(Scan& scan, TextField::Kind kind) {
    const char* start = scan.position();
    if (kind == TextField::Kind::Decimal) {
        scan.take('-');
        return scan.takeWhile(isDigit).empty() ? std::string_view()
                                               : std::string_view(start, scan.position());
    }
    return kind == TextField::Kind::Hexadecimal ? scan.takeWhile(isWordCharacter) : scan.takeWord();
}

} // namespace

FieldPattern::FieldPattern(std::string_view pattern) : start_(takeUntil(pattern, '{')) {
    for (std::string_view before = start_; !pattern.empty(); before = pieces_.back().sequel) {
        Scan name(takeUntil(pattern, '}'));
        Piece& piece = pieces_.emplace_back();
        piece.kind = name.take('#')   ? TextField::Kind::Decimal
                     : name.take('$') ? TextField::Kind::Hexadecimal
                     : name.take('.') ? TextField::Kind::Seconds
                     : name.take('@') ? TextField::Kind::Unknown
                                      : TextField::Kind::Text;
        piece.name = name.rest();
        if (piece.name.empty() && before.ends_with('=')) {
            piece.name = before.substr(before.rfind(' ') + 1);
            piece.name.remove_suffix(1);
        }
        piece.sequel = takeUntil(pattern, '{');
    }
}

std::vector<const FieldPattern*> FieldPattern::forEvent(std::string_view name) {
    static const auto compiled = [] {
        std::map<std::string_view, std::vector<FieldPattern>> all;
        for (auto [names, pattern] : patternTable) {
            while (!names.empty())
                all[takeUntil(names, ' ')].emplace_back(pattern);
        }
        return all;
    }();
    std::vector<const FieldPattern*> patterns;
    if (const auto found = compiled.find(name.starts_with("sys_exit_") ? "sys_exit_" : name);
        found != compiled.end()) {
        for (const FieldPattern& pattern : found->second)
            patterns.push_back(&pattern);
    }
    return patterns;
}

std::optional<std::string_view> FieldPattern::match(std::string_view payload, TextFields& fields) const {
    int attemptsLeft = 64; // keeps the time linear
    if (!payload.starts_with(start_))
        return std::nullopt;
    return matchFrom(0, payload.substr(start_.size()), fields, attemptsLeft);
}

std::optional<std::string_view> FieldPattern::matchFrom(std::size_t index, std::string_view text,
                                                        TextFields& fields, int& attemptsLeft) const {
    if (index == pieces_.size())
        return text.empty() || isSpace(text.front()) ? std::optional(text) : std::nullopt;
    const Piece& piece = pieces_[index];
    const auto tryValue = [&](std::string_view value, std::string_view following) {
        const std::size_t count = fields.size();
        if (!piece.name.empty())
            fields.push_back({piece.name, value, piece.kind});
        const auto rest = matchFrom(index + 1, following, fields, attemptsLeft);
        if (!rest)
            fields.resize(count);
        return rest;
    };
    if (piece.kind != TextField::Kind::Text) {
        Scan scan(text);
        if (scan.peek() == ' ')
            scan.skipSpaces();
        const std::string_view value = takeValue(scan, piece.kind);
        while (piece.sequel.starts_with(' ') && scan.rest().starts_with("  "))
            scan.skip(1);
        return !value.empty() && scan.take(piece.sequel) ? tryValue(value, scan.rest()) : std::nullopt;
    }
    if (piece.sequel.empty())
        return tryValue(trimmedEnd(text), {});
    for (std::size_t at = text.find(piece.sequel); at != std::string_view::npos && attemptsLeft-- > 0;
         at = text.find(piece.sequel, at + 1)) {
        if (const auto rest = tryValue(text.substr(0, at), text.substr(at + piece.sequel.size())))
            return rest;
    }
    return std::nullopt;
}

} // namespace wakeline::text
