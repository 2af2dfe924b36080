# shellcheck shell=bash
# What runs on the control-plane host.

run_control_plane() {
    cd "$DIR/pki"
    daemon etcd --data-dir "$DIR/control/etcd" --unsafe-no-fsync --logger zap \
        --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
        --listen-peer-urls http://127.0.0.1:2380
    daemon kube-apiserver --etcd-servers=http://127.0.0.1:2379 \
        --advertise-address=$CONTROL_IP --service-cluster-ip-range=$SERVICE_CIDR \
        --tls-cert-file=apiserver.crt --tls-private-key-file=apiserver.key --client-ca-file=ca.crt \
        --authorization-mode=Node,RBAC --allow-privileged \
        --enable-admission-plugins=NodeRestriction,OwnerReferencesPermissionEnforcement \
        --service-account-issuer=https://kubernetes.default.svc.cluster.local \
        --service-account-key-file=sa.key --service-account-signing-key-file=sa.key \
        --kubelet-client-certificate=admin.crt --kubelet-client-key=admin.key \
        --kubelet-certificate-authority=ca.crt --kubelet-preferred-address-types=InternalIP \
        --requestheader-client-ca-file=proxy-ca.crt --requestheader-allowed-names=front-proxy \
        --requestheader-username-headers=X-Remote-User --requestheader-group-headers=X-Remote-Group \
        --requestheader-extra-headers-prefix=X-Remote-Extra- \
        --proxy-client-cert-file=front-proxy.crt --proxy-client-key-file=front-proxy.key
    wait_for 90 "the API server" kubectl get --raw /readyz
    touch "$DIR/control/ready"
    # A silent node is NotReady after 10 s rather than 50 s.
    daemon kube-controller-manager --kubeconfig=controller-manager.conf \
        --leader-elect=false --secure-port=0 --use-service-account-credentials \
        --service-account-private-key-file=sa.key --root-ca-file=ca.crt \
        --cluster-signing-cert-file=ca.crt --cluster-signing-key-file=ca.key \
        --flex-volume-plugin-dir="$DIR/control/flexvolume" \
        --kube-api-qps=200 --kube-api-burst=400 \
        --node-monitor-period=1s --node-monitor-grace-period=10s \
        --horizontal-pod-autoscaler-sync-period=5s
    daemon kube-scheduler --kubeconfig=scheduler.conf --leader-elect=false --secure-port=0
    # Outside the nodes, so that DNS outlives any of them. It forwards nothing.
    cat >"$DIR/control/Corefile" <<EOF
cluster.local {
    bind $CONTROL_IP
    errors
    kubernetes cluster.local {
        kubeconfig $KUBECONFIG testbed
        pods insecure
        ttl 1
    }
}
test {
    bind $CONTROL_IP
    template IN A {
        answer "{{ .Name }} 60 IN A $CONTROL_IP"
    }
    template ANY ANY {
        rcode NOERROR
    }
}
. {
    bind $CONTROL_IP
    template ANY ANY {
        rcode NXDOMAIN
    }
}
EOF
    daemon coredns -conf "$DIR/control/Corefile"
    echo "nameserver $CONTROL_IP" | tee /run/resolv.conf >"$DIR/control/resolv.conf"
}
