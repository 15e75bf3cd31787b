#include "parsers/perfetto/statistics.h"

#include "model/base/text.h"
#include "parsers/common/wire.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

namespace wakeline::perfetto {
namespace {

// The kernel's names, in the order of Perfetto's numbers for them, from 1.
constexpr std::string_view meminfoNames =
    "MemTotal MemFree MemAvailable Buffers Cached SwapCached Active Inactive Active(anon) Inactive(anon) "
    "Active(file) Inactive(file) Unevictable Mlocked SwapTotal SwapFree Dirty Writeback AnonPages Mapped "
    "Shmem Slab SReclaimable SUnreclaim KernelStack PageTables CommitLimit Committed_AS VmallocTotal "
    "VmallocUsed VmallocChunk CmaTotal CmaFree Gpu Zram Misc ION_heap ION_heap_pool ";
constexpr std::string_view vmstatNames =
    "nr_free_pages nr_alloc_batch nr_inactive_anon nr_active_anon nr_inactive_file nr_active_file "
    "nr_unevictable nr_mlock nr_anon_pages nr_mapped nr_file_pages nr_dirty nr_writeback "
    "nr_slab_reclaimable nr_slab_unreclaimable nr_page_table_pages nr_kernel_stack nr_overhead nr_unstable "
    "nr_bounce nr_vmscan_write nr_vmscan_immediate_reclaim nr_writeback_temp nr_isolated_anon "
    "nr_isolated_file nr_shmem nr_dirtied nr_written nr_pages_scanned workingset_refault "
    "workingset_activate workingset_nodereclaim nr_anon_transparent_hugepages nr_free_cma nr_swapcache "
    "nr_dirty_threshold nr_dirty_background_threshold pgpgin pgpgout pgpgoutclean pswpin pswpout "
    "pgalloc_dma pgalloc_normal pgalloc_movable pgfree pgactivate pgdeactivate pgfault pgmajfault "
    "pgrefill_dma pgrefill_normal pgrefill_movable pgsteal_kswapd_dma pgsteal_kswapd_normal "
    "pgsteal_kswapd_movable pgsteal_direct_dma pgsteal_direct_normal pgsteal_direct_movable "
    "pgscan_kswapd_dma pgscan_kswapd_normal pgscan_kswapd_movable pgscan_direct_dma pgscan_direct_normal "
    "pgscan_direct_movable pgscan_direct_throttle pginodesteal slabs_scanned kswapd_inodesteal "
    "kswapd_low_wmark_hit_quickly kswapd_high_wmark_hit_quickly pageoutrun allocstall pgrotated "
    "drop_pagecache drop_slab pgmigrate_success pgmigrate_fail compact_migrate_scanned compact_free_scanned "
    "compact_isolated compact_stall compact_fail compact_success compact_daemon_wake unevictable_pgs_culled "
    "unevictable_pgs_scanned unevictable_pgs_rescued unevictable_pgs_mlocked unevictable_pgs_munlocked "
    "unevictable_pgs_cleared unevictable_pgs_stranded nr_zspages nr_ion_heap nr_gpu_heap allocstall_dma "
    "allocstall_movable allocstall_normal compact_daemon_free_scanned compact_daemon_migrate_scanned "
    "nr_fastrpc nr_indirectly_reclaimable nr_ion_heap_pool nr_kernel_misc_reclaimable "
    "nr_shadow_call_stack_bytes nr_shmem_hugepages nr_shmem_pmdmapped nr_unreclaimable_pages "
    "nr_zone_active_anon nr_zone_active_file nr_zone_inactive_anon nr_zone_inactive_file "
    "nr_zone_unevictable nr_zone_write_pending oom_kill pglazyfree pglazyfreed pgrefill pgscan_direct "
    "pgscan_kswapd pgskip_dma pgskip_movable pgskip_normal pgsteal_direct pgsteal_kswapd swap_ra "
    "swap_ra_hit workingset_restore allocstall_device allocstall_dma32 balloon_deflate balloon_inflate "
    "balloon_migrate cma_alloc_fail cma_alloc_success nr_file_hugepages nr_file_pmdmapped "
    "nr_foll_pin_acquired nr_foll_pin_released nr_sec_page_table_pages nr_shadow_call_stack nr_swapcached "
    "nr_throttled_written pgalloc_device pgalloc_dma32 pgdemote_direct pgdemote_kswapd pgreuse pgscan_anon "
    "pgscan_file pgskip_device pgskip_dma32 pgsteal_anon pgsteal_file thp_collapse_alloc "
    "thp_collapse_alloc_failed thp_deferred_split_page thp_fault_alloc thp_fault_fallback "
    "thp_fault_fallback_charge thp_file_alloc thp_file_fallback thp_file_fallback_charge thp_file_mapped "
    "thp_migration_fail thp_migration_split thp_migration_success thp_scan_exceed_none_pte "
    "thp_scan_exceed_share_pte thp_scan_exceed_swap_pte thp_split_page thp_split_page_failed thp_split_pmd "
    "thp_swpout thp_swpout_fallback thp_zero_page_alloc thp_zero_page_alloc_failed vma_lock_abort "
    "vma_lock_miss vma_lock_retry vma_lock_success workingset_activate_anon workingset_activate_file "
    "workingset_nodes workingset_refault_anon workingset_refault_file workingset_restore_anon "
    "workingset_restore_file ";
constexpr std::string_view pressureNames = "cpu.some cpu.full io.some io.full mem.some mem.full";

std::vector<std::string_view> wordsIn(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty())
        words.push_back(takeUntil(text, ' '));
    return words;
}

/// A message of a key and a value.
Sample keyedSample(std::string_view entry, std::string_view group, const std::vector<std::string_view>& names,
                   std::uint64_t unit = 1) {
    const std::uint64_t key = numberIn(entry, 1);
    return {key - 1 < names.size() ? fmt::format("{}.{}", group, names[key - 1])
                                   : fmt::format("{}.{}", group, key),
            static_cast<std::int64_t>(numberIn(entry, 2) * unit)};
}

Sample realSample(std::string name, double value) {
    return {std::move(name), std::bit_cast<std::int64_t>(value), true};
}

constexpr std::uint64_t kibibyte = 1024;

} // namespace

std::vector<Sample> samplesOfProcessStats(std::string_view message) {
    constexpr std::uint32_t oomScore = 10;
    // By field number. Those that rss_stat also reports have the same names as there.
    static const std::map<std::uint32_t, std::string_view> names{
        {2, "mem.virt"},      {3, "mem.rss"},         {4, "mem.rss.anon"},        {5, "mem.rss.file"},
        {6, "mem.rss.shmem"}, {7, "mem.swap"},        {8, "mem.locked"},          {9, "mem.rss.watermark"},
        {17, "mem.pss"},      {24, "mem.dmabuf_rss"}, {oomScore, "oom_score_adj"}};
    std::vector<Sample> samples;
    for (Fields processes(message); processes.next();) {
        const auto pid =
            static_cast<Tid>(processes.key() == bytesKey(1) ? numberIn(processes.bytes(), 1) : 0);
        for (Fields fields(processes.bytes()); pid > 0 && fields.next();) {
            const auto name = names.find(fields.field());
            if (name != names.end() && fields.key() == numberKey(name->first))
                samples.push_back(
                    {std::string(name->second),
                     static_cast<std::int64_t>(fields.number() * (name->first == oomScore ? 1 : kibibyte)),
                     false, pid});
        }
    }
    return samples;
}

std::vector<Sample> samplesOfSystemStats(std::string_view message) {
    static const std::array names{wordsIn(meminfoNames), wordsIn(vmstatNames), wordsIn(pressureNames)};
    std::vector<Sample> samples;
    int gpu = 0;
    for (Fields fields(message); fields.next();) {
        const std::string_view entry = fields.bytes();
        switch (fields.key()) {
        case bytesKey(1): samples.push_back(keyedSample(entry, "meminfo", names[0], kibibyte)); break;
        case bytesKey(2): samples.push_back(keyedSample(entry, "vmstat", names[1])); break;
        case bytesKey(14): samples.push_back(keyedSample(entry, "psi", names[2])); break;
        case numberKey(4): samples.push_back({"forks", fields.int64()}); break;
        case bytesKey(10):
            samples.push_back({fmt::format("devfreq.{}", bytesIn(entry, 1)),
                               static_cast<std::int64_t>(numberIn(entry, 2))});
            break;
        case bytesKey(15):
            samples.push_back({fmt::format("thermal.{}", bytesIn(entry, 3)),
                               static_cast<std::int64_t>(numberIn(entry, 2))});
            break;
        case numberKey(17):
        case bytesKey(17):
            fields.forEachNumber([&](std::uint64_t megahertz) {
                samples.push_back({fmt::format("gpu{}.mhz", gpu++), static_cast<std::int64_t>(megahertz)});
            });
            break;
        default: break;
        }
    }
    return samples;
}

std::vector<Sample> samplesOfBattery(std::string_view message) {
    constexpr std::array<std::string_view, 8> names{
        "", "charge_uah", "", "current_ua", "current.avg_ua", "", "energy_counter_uwh", "voltage_uv"};
    constexpr std::uint32_t percentKey = protozero::tag_and_type(2U, protozero::pbf_wire_type::fixed32);
    const std::string_view battery = bytesIn(message, 5);
    const std::string group = battery.empty() ? "batt." : fmt::format("batt.{}.", battery);
    std::vector<Sample> samples;
    for (Fields fields(message); fields.next();) {
        if (fields.key() == percentKey) {
            if (const auto percent = std::bit_cast<float>(fields.int32()); std::isfinite(percent))
                samples.push_back(realSample(group + "capacity_pct", percent));
        } else if (fields.key() == numberKey(fields.field()) && fields.field() < names.size() &&
                   !names[fields.field()].empty()) {
            samples.push_back({group + std::string(names[fields.field()]), fields.int64()});
        }
    }
    return samples;
}

std::vector<Sample> PowerRails::samplesOf(std::string_view message, Timestamp packetTime) {
    constexpr std::uint64_t millisecond = 1'000'000;
    const std::uint64_t session = numberIn(message, 3);
    std::vector<Sample> samples;
    for (Fields fields(message); fields.next();) {
        if (fields.key() != bytesKey(1) && fields.key() != bytesKey(2))
            continue;
        const std::string_view entry = fields.bytes();
        Rail& rail = rails_[{session, numberIn(entry, 1)}];
        if (fields.field() == 1) {
            rail.name = bytesIn(entry, 2);
            continue;
        }
        const std::string name =
            rail.name.empty() ? fmt::format("power.rail{}", numberIn(entry, 1)) : "power." + rail.name;
        const std::uint64_t milliseconds = numberIn(entry, 2);
        const Timestamp time = milliseconds == 0 || milliseconds > timeLimit / millisecond
                                   ? packetTime
                                   : static_cast<Timestamp>(milliseconds * millisecond);
        const auto energy = static_cast<std::int64_t>(numberIn(entry, 3) & timeLimit);
        samples.push_back({name + "_uws", energy, false, unknownTid, time});
        if (rail.lastTime && time > *rail.lastTime && energy >= rail.lastEnergy) {
            // A counter holds its value until the next sample, so the mean goes at the start of its stretch.
            const double microwatts = std::round(static_cast<double>(energy - rail.lastEnergy) * 1e9 /
                                                 static_cast<double>(time - *rail.lastTime));
            samples.push_back(realSample(name + "_mw", microwatts / 1000));
            samples.back().time = rail.lastTime;
        }
        rail.lastTime = time;
        rail.lastEnergy = energy;
    }
    return samples;
}

} // namespace wakeline::perfetto
