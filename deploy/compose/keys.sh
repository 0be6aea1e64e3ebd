#!/usr/bin/env bash
# Adds the secrets that a .env file lacks, and leaves those that it has.
set -euo pipefail
file=$1
umask 077
touch "$file"

password() {
  openssl rand -hex 32
}

# A self-signed certificate with its key, on one line.
certificate() {
  local pem
  pem=$(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=s3 -days 36500 -keyout -) || return
  echo "\"${pem//$'\n'/\\n}\""
}

add() {
  local name=$1 make=$2 value
  if ! grep -q "^$name=" "$file"; then
    value=$("$make")
    # The file's last line may lack its end.
    [ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
    echo "$name=$value" >>"$file"
  fi
}

for name in PICTRAIT_ADMIN_KEY PICTRAIT_SERVICE_KEY DATABASE_PASSWORD S3_SECRET S3_GATEWAY_SECRET GRAFANA_PASSWORD; do
  add "$name" password
done
add S3_CERTIFICATE certificate
