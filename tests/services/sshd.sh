#!/usr/bin/env bash
# Usage: sshd.sh DIR PORT KEYS USER [SETTING=VALUE]...
# Runs OpenSSH in the foreground, for SFTP alone. KEYS holds the host's keys `ed25519` and `ecdsa`, and the user's
# `id.pub`. If it holds `password` too, which needs root, USER has that password and a shell, for this server only.
set -euo pipefail
dir=$1 port=$2 keys=$3 user=$4
if [[ -e $keys/password && -z ${HAS_OWN_MOUNTS:-} ]]; then HAS_OWN_MOUNTS=1 exec unshare --mount "$0" "$@"; fi
shift 4
sshd=$(PATH=$PATH:/usr/sbin command -v sshd)
mkdir -p "$dir"
if [[ -e $keys/password ]]; then
    echo "$user:$(openssl passwd -6 -in "$keys/password"):::::::" >"$dir/shadow"
    sed "/^$user:/s|[^:]*$|/bin/sh|" /etc/passwd >"$dir/passwd"
    for file in shadow passwd; do mount -n --bind "$dir/$file" "/etc/$file"; done
    mount -n -t tmpfs -o mode=755 tmpfs /run
fi
((EUID != 0)) || mkdir -p /run/sshd
# The first value of a setting counts.
cat >"$dir/sshd_config" <<END
$(printf '%s\n' "$@")
ListenAddress 127.0.0.1:$port
HostKey $keys/ed25519
HostKey $keys/ecdsa
AuthorizedKeysFile $keys/id.pub
AllowUsers $user
PidFile none
StrictModes no
UsePAM no
MaxStartups 256
DisableForwarding yes
Subsystem sftp internal-sftp
ForceCommand internal-sftp
END
# From 9.8 on, it shuts out a client whose logins fail.
if grep -qi PerSourcePenalties "$sshd"; then echo "PerSourcePenalties no" >>"$dir/sshd_config"; fi
exec "$sshd" -D -e -f "$dir/sshd_config"
