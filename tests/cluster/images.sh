# shellcheck shell=bash
# The built-in images, packed without a builder.

# pack_image NAME ROOTFS CMD_JSON: a one-layer Docker archive, localhost/NAME:testbed.
pack_image() {
    local work=$DIR/build/$1.image digest
    mkdir "$work"
    tar -C "$2" -cf "$work/layer.tar" .
    digest=$(sha256sum "$work/layer.tar" | cut -d' ' -f1)
    cat >"$work/config.json" <<EOF
{"os": "linux", "architecture": "$(dpkg --print-architecture)",
 "config": {"Env": ["PATH=/bin"], "Cmd": $3},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$digest"]}}
EOF
    echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"localhost/$1:testbed\"], \"Layers\": [\"layer.tar\"]}]" \
        >"$work/manifest.json"
    tar -C "$work" -cf "$DIR/images/0-$1.tar" manifest.json config.json layer.tar
}

make_images() (
    umask 022
    local root=$DIR/build/pause applet
    install -D "$(command -v catatonit)" "$root/pause"
    pack_image pause "$root" '["/pause", "-P"]'
    root=$DIR/build/busybox
    install -D "$(command -v busybox)" "$root/bin/busybox"
    install -d -m 1777 "$root/tmp"
    for applet in $(busybox --list | grep -vx busybox); do ln -s busybox "$root/bin/$applet"; done
    pack_image busybox "$root" '["sh"]'
)
