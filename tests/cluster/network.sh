# shellcheck shell=bash
# Plugs nodes into the network.

# Boot a node and plug it into the control-plane host's bridge. No default route.
boot_node() {
    local n=$1 other
    rm -f "$DIR/node$n/wired"
    start_host "node$n"
    ip_on control link del "node$n" 2>/dev/null || true # may linger from its last boot
    ip_on control link add "node$n" type veth peer name eth0 address "02:00:00:00:00:0$n" \
        netns "$(host_pid "node$n")"
    ip_on control link set "node$n" master br0 up
    ip_on control route replace "$(node_pod_cidr "$n")" via "$(node_ip "$n")"
    ip_on "node$n" addr add "$(node_ip "$n")/24" dev eth0
    ip_on "node$n" link set eth0 up
    ip_on "node$n" route add $SERVICE_CIDR dev eth0
    for other in $(seq "$NODES"); do
        ((other == n)) || ip_on "node$n" route add "$(node_pod_cidr "$other")" via "$(node_ip "$other")"
    done
    touch "$DIR/node$n/wired"
}

# The control-plane host reaches ClusterIPs through the first live node.
route_services() {
    local n
    for n in $(seq "$NODES"); do
        if ! host_is_down "node$n"; then
            ip_on control route replace $SERVICE_CIDR via "$(node_ip "$n")"
            return
        fi
    done
}

# Ready, rid of the system's not-ready taints, and with its Service rules in place.
node_is_usable() {
    local state
    state=$(on control kubectl get node "node$1" \
        -o 'jsonpath={.status.conditions[?(@.type=="Ready")].status} {.spec.taints[*].key}')
    [[ $state == True* && $state != *not-ready* && $state != *unreachable* ]] &&
        on "node$1" kubectl --server "https://$API_SERVICE_IP" --request-timeout=1s get --raw /readyz
}
