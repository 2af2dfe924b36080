#!/usr/bin/env bash
# Usage: registry.sh DIR PORT
# Runs Apicurio in the foreground, with its data in memory. Confluent's API is at http://BIND:PORT/apis/ccompat/v6.
set -euo pipefail
here=$(dirname "$0") dir=$1 port=$2
archives=$("$here/jars.sh" "$here/registry.pom.xml")
mkdir -p "$dir"
tar -xzf "${archives%/\*}"/apicurio-registry-app-*.tar.gz -C "$dir"
exec java -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dquarkus.http.host="${BIND:-127.0.0.1}" \
    -Dquarkus.http.port="$port" -jar "$dir"/apicurio-registry-app-*-runner.jar
