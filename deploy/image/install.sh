#!/bin/sh
# Builds a service's image, in two steps so that a change to the source does not install the dependencies again:
#   install.sh dependencies SERVICE    with pyproject.toml and requirements.lock in /opt/image
#   install.sh package SERVICE         with the source in /source
set -eu
step=$1 service=$2

# The pip that does the work is not left in the image.
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
python3 -m venv "$work/pip"
pip_install() {
    "$work/pip/bin/pip" --python /opt/pictrait/bin/python install --quiet --no-cache-dir --find-links /wheels "$@"
}

dependencies() {
    useradd --uid 10001 --no-log-init --home-dir /data --no-create-home pictrait
    install -d -o pictrait -g pictrait /data /cache
    python3 -m venv --without-pip /opt/pictrait
    # A project with no source yet is enough for pip to read the extra.
    mkdir "$work/project"
    cp /opt/image/pyproject.toml "$work/project"
    touch "$work/project/README.md"
    # Only training faces needs torch.
    extras=$service
    [ "$service" != faces ] || extras=faces,torch
    set -- --constraint /opt/image/requirements.lock "$work/project[$extras]"
    case $service in
    gateway | quiz)
        pip_install --no-compile "$@"
        slim
        ;;
    *) pip_install "$@" ;;
    esac
}

# For the images that scale with respondents. They get bytecode only for what `package` imports.
slim() {
    find /opt/pictrait -type d -name tests -prune -exec rm -r {} +
    find /opt/pictrait -type f -regex '.*\.\(c\|cc\|h\|pyi\|pyx\)' -delete
    apt-get update -qq
    apt-get install -qq --no-install-recommends binutils >/dev/null
    find /opt/pictrait/lib/*/site-packages/uvloop /opt/pictrait/lib/*/site-packages/sqlalchemy -name '*.so' \
        -exec strip --strip-unneeded {} +
    apt-get purge -qq --auto-remove binutils >/dev/null
    rm -rf /var/lib/apt/lists/* /var/cache/apt/*
}

package() {
    pip_install --no-deps --force-reinstall /source
    # This also stops the build if the extra lacks something that the service imports.
    XDG_CACHE_HOME=$work /opt/pictrait/bin/python -c "import pictrait.runtime.process, pictrait.$service.service"
}

"$step"
