# shellcheck shell=bash
# The cluster's cgroups.

# Print "HIERARCHY=DIRECTORY" for this cluster's cgroup in each hierarchy. They
# are children of the caller's own cgroups, so the caller's limits still apply.
plan_cgroups() {
    local name=$1 controllers path hierarchy
    while IFS=: read -r _ controllers path; do
        hierarchy=${controllers#name=}
        hierarchy=${hierarchy:-unified}
        if [[ -d /sys/fs/cgroup/$hierarchy ]]; then
            echo "$hierarchy=/sys/fs/cgroup/$hierarchy${path%/}/$name"
        fi
    done </proc/self/cgroup
}

make_cgroup() {
    mkdir -p "$1"
    local file # a new cpuset is empty, and admits no process until it is filled
    for file in cpuset.cpus cpuset.mems; do
        if [[ -f $1/$file && -z $(<"$1/$file") ]]; then cat "$1/../$file" >"$1/$file"; fi
    done
}

remove_cgroup() { [[ ! -d $1 ]] || find "$1" -depth -type d -exec rmdir {} +; }

# Kill what is left in the cluster's cgroup NAME and remove it. Fails until it is empty.
drain_cgroups() {
    local entry procs=${CGROUPS[0]#*=}/$1/cgroup.procs
    [[ ! -f $procs ]] || xargs -r kill -KILL <"$procs"
    for entry in "${CGROUPS[@]}"; do remove_cgroup "${entry#*=}/$1" || return; done
}

# Move the current (sub)shell into the cluster's cgroup NAME, in every hierarchy.
join_cgroups() {
    local entry
    for entry in "${CGROUPS[@]}"; do
        make_cgroup "${entry#*=}"
        make_cgroup "${entry#*=}/$1"
        echo "$BASHPID" >"${entry#*=}/$1/cgroup.procs"
    done
}
