# shellcheck shell=bash
# A default StorageClass, with a fixed stock of volumes that any node can mount.

make_volumes() {
    local n
    for n in $(seq 24); do mkdir "$DIR/volumes/pv$n"; done
    {
        cat <<EOF
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: kubernetes.io/no-provisioner
EOF
        for n in $(seq 24); do
            cat <<EOF
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: pv$n}
spec:
  storageClassName: local
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  local: {path: $DIR/volumes/pv$n} # a hostPath would ignore fsGroup
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}
EOF
        done
    } | on control kubectl create -f - >/dev/null
}
