# shellcheck shell=bash
# The cluster's certificates and kubeconfigs.

new_key() { openssl ecparam -name prime256v1 -genkey -noout -out "$1.key"; }

new_ca() {
    new_key "$1"
    openssl req -x509 -key "$1.key" -subj "/CN=testbed-$1" -days 30 -out "$1.crt"
}

# identity NAME SUBJECT [SANS [CA]]: NAME.key, NAME.crt and the kubeconfig NAME.conf.
identity() {
    local ca=${4:-ca}
    new_key "$1"
    openssl req -x509 -key "$1.key" -subj "$2" -CA "$ca.crt" -CAkey "$ca.key" -days 30 \
        -addext basicConstraints=CA:FALSE -addext extendedKeyUsage=clientAuth,serverAuth \
        -addext "subjectAltName=${3:-DNS:$1}" -out "$1.crt"
    cat >"$1.conf" <<EOF
apiVersion: v1
kind: Config
current-context: testbed
contexts: [{name: testbed, context: {cluster: testbed, user: $1}}]
clusters: [{name: testbed, cluster: {server: "https://$CONTROL_IP:6443", certificate-authority: $PWD/ca.crt}}]
users: [{name: $1, user: {client-certificate: $PWD/$1.crt, client-key: $PWD/$1.key}}]
EOF
}

make_pki() (
    umask 077
    cd "$DIR/pki"
    new_ca ca
    new_ca proxy-ca
    new_key sa
    local api=DNS:kubernetes.default n
    identity apiserver /CN=kube-apiserver \
        "IP:$CONTROL_IP,IP:$API_SERVICE_IP,IP:127.0.0.1,DNS:kubernetes,$api,$api.svc,$api.svc.cluster.local"
    identity front-proxy /CN=front-proxy DNS:front-proxy proxy-ca
    identity admin /O=system:masters/CN=admin
    identity controller-manager /CN=system:kube-controller-manager
    identity scheduler /CN=system:kube-scheduler
    identity kube-proxy /CN=system:kube-proxy
    for n in $(seq "$NODES"); do
        identity "node$n" "/O=system:nodes/CN=system:node:node$n" "IP:$(node_ip "$n")"
    done
)
