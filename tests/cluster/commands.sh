# shellcheck shell=bash
# The commands.

up_failed() {
    tail -n 8 "$DIR"/logs/*.log >&2 || true
    cmd_down
    die "the cluster did not start"
}

cmd_up() {
    local nodes=${K8S_TESTBED_NODES:-2} tools='' program n
    [[ $nodes =~ ^[1-9]$ ]] || die "K8S_TESTBED_NODES must be 1 to 9"
    [[ -d /sys/fs/cgroup/memory ]] || die "needs cgroup v1 (hybrid is fine)"
    [[ -z ${K8S_TESTBED_TOOLS:-} ]] || tools=$(realpath "$K8S_TESTBED_TOOLS")
    for program in etcd kube-{apiserver,controller-manager,scheduler,proxy} kubelet kubectl coredns \
        containerd ctr runc /usr/lib/cni/ptp iptables ip openssl pgrep catatonit busybox; do
        PATH=${tools:+$tools/bin:}$PATH command -v "$program" >/dev/null || die "$program is not installed"
    done
    DIR=$(realpath -m "${DIR:-$(mktemp -d -t k8s-testbed.XXXXXX)}")
    [[ $DIR =~ ^[A-Za-z0-9/._-]+$ && ! $DIR =~ ^/(run|var/lib|var/log)/ ]] ||
        die "$DIR: use a plain path outside /run, /var/lib and /var/log"
    [[ -z $(ls -A "$DIR" 2>/dev/null) ]] || die "$DIR is not empty" # `down` deletes it
    mkdir -p "$DIR"/{pki,logs,images,volumes}
    {
        printf 'NODES=%q\nTOOLS=%q\nCGROUPS=(\n' "$nodes" "$tools"
        plan_cgroups "k8s-testbed-$(openssl rand -hex 4)"
        echo ')'
    } >"$DIR/testbed.env"
    load_state
    trap up_failed EXIT
    make_pki
    make_images

    start_host control
    ip_on control link add br0 address 02:00:00:00:01:00 type bridge
    ip_on control addr add $CONTROL_IP/24 dev br0
    ip_on control link set br0 up
    touch "$DIR/control/wired"
    for n in $(seq "$NODES"); do boot_node "$n"; done
    route_services
    wait_for 90 "the API server" test -e "$DIR/control/ready"
    log "API server ready after $SECONDS s"
    wait_for 60 "the controllers" on control kubectl get serviceaccount/default configmap/kube-root-ca.crt
    make_volumes
    log "controllers ready after $SECONDS s"
    for n in $(seq "$NODES"); do wait_for 90 "node$n" node_is_usable "$n"; done
    log "$NODES node(s) ready after $SECONDS s"
    trap - EXIT
    echo "export K8S_TESTBED_DIR=$DIR"
}

# Only the network (and DNS) is the control-plane host's. Files, PIDs and signals
# stay the caller's, so CMD can itself run kill-node, start-node and load-image.
cmd_exec() {
    local pid
    pid=$(host_pid control) || die "control is not running"
    join_cgroups exec
    # shellcheck disable=SC2016
    exec nsenter -t "$pid" --net unshare --mount --propagation slave \
        sh -c 'mount -n --bind "$0" /etc/resolv.conf && exec "$@"' "$DIR/control/resolv.conf" "$@"
}

cmd_down() {
    local n entry
    ! grep -qsx $$ "${CGROUPS[0]#*=}/exec/cgroup.procs" || die "run 'down' outside 'exec'"
    wait_for 10 "commands under exec to stop" drain_cgroups exec
    for n in $(seq "$NODES"); do stop_host "node$n"; done
    stop_host control
    for entry in "${CGROUPS[@]}"; do remove_cgroup "${entry#*=}"; done
    rm -rf --one-file-system "$DIR"
}

cmd_kill_node() {
    check_node "$1"
    stop_host "node$1"
    route_services
}

cmd_start_node() {
    check_node "$1"
    host_is_down "node$1" || die "node$1 is running"
    stop_host "node$1" # clears what a crash may have left
    boot_node "$1"
    route_services
    wait_for 90 "node$1" node_is_usable "$1"
}

# The archive is kept, so that a node which is down now imports it when it boots.
cmd_load_image() {
    local copy n
    [[ -f $1 ]] || die "no such file: $1"
    copy=$DIR/images/$(date +%s%N)
    cp -- "$1" "$copy"
    for n in $(seq "$NODES"); do
        host_is_down "node$n" || on "node$n" ctr -n k8s.io images import "$copy"
    done
    mv "$copy" "$copy.tar"
}
