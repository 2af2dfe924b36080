#!/usr/bin/env bash
# Usage: run.sh CLASS [ARGUMENT]...
# Compiles the Java files beside this script into the user's cache, and runs one of them.
set -euo pipefail
here=$(dirname "$0")
jars=$("$here/../../tests/services/jars.sh" "$here/pom.xml")
classes=${XDG_CACHE_HOME:-$HOME/.cache}/weirline/classes-$(cat "$here"/*.java | sha256sum | cut -c1-12)
[[ -f $classes/Payments.class ]] || javac -proc:none -d "$classes" -cp "$jars" "$here"/*.java
exec java -Xms1g -Xmx1g -XX:+UseParallelGC --add-opens=java.base/{java.nio,sun.nio.ch,jdk.internal.misc}=ALL-UNNAMED \
    -Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true -Dorg.apache.avro.fastread=true \
    -cp "$classes:$here:$jars" "$@"
