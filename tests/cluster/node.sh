# shellcheck shell=bash
# What runs on a node.

# Show a node its own cgroup subtree as the whole tree, and put machine-wide
# kernel settings out of its reach.
confine_node() {
    local entry setting
    mkdir /run/cgroup
    mount -t tmpfs -o mode=755 tmpfs /run/cgroup
    for entry in "${CGROUPS[@]}"; do
        mkdir "/run/cgroup/${entry%%=*}"
        mount --bind "${entry#*=}/$HOST" "/run/cgroup/${entry%%=*}"
    done
    # Unmount, not just cover: runc and the kubelet believe /proc/self/mountinfo.
    umount --recursive /sys
    mount -t sysfs -o ro sysfs /sys
    mount --move /run/cgroup /sys/fs/cgroup

    # Only /proc/sys/net, which belongs to the node's namespace, stays writable.
    mount --bind /proc/sys /proc/sys
    mount --bind /proc/sys/net /proc/sys/net
    mount -o remount,bind,ro /proc/sys
    # The kubelet insists on these values: it gets private files that hold them.
    for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
        kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
        echo "${setting#*=}" >"/run/sysctl-${setting//\//.}"
        mount --bind "/run/sysctl-${setting//\//.}" "/proc/sys/${setting%=*}"
    done

    # Several paths under these two are hard-coded.
    mkdir -p "$DIR/$HOST"/{lib,log}
    mount --bind "$DIR/$HOST/lib" /var/lib
    mount --bind "$DIR/$HOST/log" /var/log
    mount --make-rshared / # new peer groups: nothing propagates to the machine
}

run_node() {
    local n=${HOST#node}
    confine_node
    echo 1 >/proc/sys/net/ipv4/ip_forward
    # ICMP redirects would use up the rate limit that "connection refused" needs.
    echo 0 | tee /proc/sys/net/ipv4/conf/{all,eth0}/send_redirects >/dev/null
    cd "$DIR/$HOST"
    mkdir -p cni
    cat >cni/10-pods.conflist <<EOF
{"cniVersion": "0.4.0", "name": "pods", "plugins": [
  {"type": "ptp", "ipam": {"type": "host-local", "dataDir": "/run/cni-ipam",
    "subnet": "$(node_pod_cidr "$n")", "routes": [{"dst": "0.0.0.0/0"}]}},
  {"type": "portmap", "capabilities": {"portMappings": true}}]}
EOF
    cat >containerd.toml <<EOF
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:testbed"
  restrict_oom_score_adj = true # lowering the score needs CAP_SYS_RESOURCE
  disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
  bin_dir = "/usr/lib/cni"
  conf_dir = "$PWD/cni"
EOF
    cat >kubelet.yaml <<EOF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
authentication: {x509: {clientCAFile: $DIR/pki/ca.crt}}
tlsCertFile: $DIR/pki/$HOST.crt
tlsPrivateKeyFile: $DIR/pki/$HOST.key
clusterDomain: cluster.local
clusterDNS: [$CONTROL_IP]
resolvConf: /run/resolv.conf # empty
volumePluginDir: /var/lib/kubelet/volume-plugins
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
protectKernelDefaults: true # check kernel settings, never write them
oomScoreAdj: 0
maxOpenFiles: $(ulimit -Hn)
imageGCHighThresholdPercent: 100 # a collected image could not be pulled again
evictionHard: {memory.available: 100Mi} # and no eviction for a full disk
nodeLeaseDurationSeconds: 8 # a heartbeat every 2 s
nodeStatusUpdateFrequency: 2s
syncFrequency: 3s # how soon ConfigMap and Secret volumes update
EOF
    cat >kube-proxy.yaml <<EOF
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: {kubeconfig: $DIR/pki/kube-proxy.conf}
mode: iptables
clusterCIDR: $POD_CIDR
oomScoreAdj: 0
conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s} # leave as is
EOF
    daemon containerd --config containerd.toml
    wait_for 30 containerd test -S /run/containerd/containerd.sock
    local image
    for image in "$DIR"/images/*.tar; do ctr -n k8s.io images import "$image"; done
    wait_for 90 "the API server" test -e "$DIR/control/ready"
    daemon kubelet --config=kubelet.yaml --kubeconfig="$DIR/pki/$HOST.conf" --node-ip="$(node_ip "$n")"
    daemon kube-proxy --config=kube-proxy.yaml
}
