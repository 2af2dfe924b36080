# shellcheck shell=bash
# Hosts: sets of namespaces that start, stop and run commands.

start_time() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | cut -d' ' -f20; }

# Print the PID of a host's init, or fail if it is down. Comparing the start
# time keeps a recycled PID from ever being entered or killed.
host_pid() {
    local pid started
    [[ -f $DIR/$1/pid ]] && read -r pid started <"$DIR/$1/pid" &&
        [[ $(start_time "$pid") == "$started" ]] && echo "$pid"
}
host_is_down() { ! host_pid "$1" >/dev/null; }

# on HOST CMD...: run CMD inside a host.
on() {
    local pid
    pid=$(host_pid "$1") || die "$1 is not running"
    nsenter -t "$pid" --net --mount --pid --uts --ipc -- "${@:2}"
}

# ip_on HOST ARGS...: ip(8) in a host's network, with PIDs as the caller sees them.
ip_on() {
    local pid
    pid=$(host_pid "$1") || die "$1 is not running"
    nsenter -t "$pid" --net -- ip "${@:2}"
}

start_host() {
    local host=$1 parent pid
    mkdir -p "$DIR/$host"
    (
        join_cgroups "$host" # they become the root of its cgroup namespace
        cd /
        exec setsid unshare --net --mount --uts --ipc --cgroup --pid --fork --kill-child \
            --mount-proc --propagation private bash "$SELF" _init "$host"
    ) </dev/null >>"$DIR/logs/$host-init.log" 2>&1 &
    parent=$!
    disown
    # Match the command line too: the subshell has other children before its exec.
    wait_for 10 "$host to boot" pgrep -P "$parent" -f " _init $host\$"
    pid=$(pgrep -P "$parent" -f " _init $host\$")
    echo "$pid $(start_time "$pid")" >"$DIR/$host/pid"
}

# When a PID namespace's init dies the kernel kills all else in it, and the
# host's mounts, links and firewall rules go with its namespaces.
stop_host() {
    local pid
    if pid=$(host_pid "$1"); then
        kill -KILL "$pid"
        wait_for 30 "$1 to stop" host_is_down "$1"
    fi
    wait_for 10 "the cgroups of $1 to empty" drain_cgroups "$1"
}

# daemon NAME ARGS...: start a program in the background, with its own log.
daemon() { "$@" >>"$DIR/logs/$HOST-$1.log" 2>&1 & }

# PID 1 of a host. Every mount below is private to that host.
host_init() {
    HOST=$1
    [[ $$ == 1 ]] || die "_init is internal"
    hostname "$HOST"
    ip link set lo up
    mount -n -t tmpfs -o mode=755 tmpfs /run
    : >/run/resolv.conf
    mount --bind /run/resolv.conf /etc/resolv.conf
    wait_for 30 "the network" test -e "$DIR/$HOST/wired"
    if [[ $HOST == control ]]; then run_control_plane; else run_node; fi
    while :; do sleep 3600 & wait $!; done # reaps orphans
}
