# Bash completion for wakeline. tests/packaging/check_install.sh compares it with `wakeline --help`.
# shellcheck shell=bash

_wakeline_options() {
    echo --help --version
    if [[ $1 == record ]]; then
        echo --ssh --for --preset --event --dry-run --android --no-open --output
        return
    fi
    echo --from --to --part --no-cache --member --symbols --threads
    [[ $1 == compare ]] || echo --with --offset
    [[ -z $1 || $1 == snapshot ]] || echo --machine
    case $1 in
    '') echo --filter --workspace ;;
    info) echo --filter --json ;;
    export) echo --filter --table --all --event --cpu --tid --verbatim --output ;;
    snapshot) echo --filter --workspace --size --output ;;
    diagnose) echo --filter --json --tid --top --fail-on-finding --verbatim --output ;;
    latency) echo --filter --json --cpu --tid --kind --real-time --top --fail-over --verbatim --output ;;
    explain) echo --json --tid --at ;;
    compare) echo --after-member --filter --json --kind --real-time --top ;;
    profile) echo --filter --event --cpu --tid --kind --invert --output ;;
    cut) echo --output ;;
    report) echo --workspace --output ;;
    sql) echo --filter --verbatim --output ;;
    esac
}

_wakeline() {
    local commands='info export snapshot diagnose latency explain compare profile sql cut report record'
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash splits --table=waits into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    local word command=
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ -z $command && " $commands " == *" $word "* ]]; then
            command=$word
        fi
    done

    local choices=()
    case $previous in
    --table) choices=(-W 'events slices waits spans states counters threads findings activations migrations cpu_usage
        state_totals wakers activation_totals frequency_residency idle_residency counter_totals span_totals
        span_lengths flows frames binder_totals samples') ;;
    --kind) choices=(-W "$([[ $command == profile ]] && echo running blocked || echo wakeup preempt all)") ;;
    --preset) choices=(-W 'latency stacks flight') ;;
    --ssh) choices=(-A hostname) ;;
    --symbols) choices=(-d) ;;
    --output | -o | --workspace | --with) choices=(-f) ;;
    --from | --to | --at | --filter | --event | --cpu | --tid | --top | --fail-over | --size | --threads | --*member)
        choices=(-W '')
        ;;
    --offset | --machine | --for) choices=(-W '') ;;
    *)
        # Any file will do: a trace is known by its content, not its name.
        if [[ $current == -* ]]; then
            choices=(-W "$(_wakeline_options "$command")")
        elif [[ -z $command ]]; then
            choices=(-f -W "$commands")
        else
            choices=(-f)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$current")
}

complete -o filenames -F _wakeline wakeline
