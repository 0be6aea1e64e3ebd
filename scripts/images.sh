#!/usr/bin/env bash
# Usage: scripts/images.sh [SERVICE...]. Builds $REGISTRY/pictrait-SERVICE:$TAG, by default for every service.
# An image runs as user 10001, writes only to /data, /cache and /tmp, and serves its metrics and probes on port 9464.
#
#   REGISTRY     By default localhost.
#   TAG          By default the package's version.
#   BUILDER      docker, the default, or buildah. BUILD_FLAGS adds flags to its `build`.
#   BASE         A Debian image with Python 3.11 or later. By default python:3.11-slim-bookworm.
#   WHEELS       A folder of wheels that pip may use. For a faces image without CUDA, put there PyTorch's CPU build of
#                the version in requirements.lock.
set -euo pipefail
wheels=${WHEELS:+$(realpath "$WHEELS")}
cd "$(dirname "$0")/.."
builder=${BUILDER:-docker}
tag=${TAG:-$(sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)}
read -ra flags <<<"${BUILD_FLAGS:-}"
# The other format has no place for a health check.
export BUILDAH_FORMAT=docker

(($#)) || set -- $(ls services)
for service; do
    "$builder" build --file "services/$service/Dockerfile" --tag "${REGISTRY:-localhost}/pictrait-$service:$tag" \
        ${BASE:+--build-arg "BASE=$BASE"} ${wheels:+--build-context "wheels=$wheels"} ${flags[@]+"${flags[@]}"} .
done
