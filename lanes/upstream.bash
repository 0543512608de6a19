# For tests that need standins/upstream.mjs. Loaded after helpers.bash.
# shellcheck disable=SC2034

# Sets $UPSTREAM, its address, and $UPSTREAM_PID.
upstream_start() {
    mkdir "$WORLD/upstream"
    (cd "$WORLD/upstream" && exec node "$ROOT/standins/upstream.mjs" . 3>&-) &
    UPSTREAM_PID=$!
    eventually test -s "$WORLD/upstream/port"
    UPSTREAM=127.0.0.1:$(cat "$WORLD/upstream/port")
}

# upstream_certify HOST...: gives it a certificate for these names, in $WORLD/upstream/cert.pem.
upstream_certify() {
    local names
    names=$(printf 'DNS:%s,' "$@")
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=upstream \
        -addext "subjectAltName=${names%,}" -keyout "$WORLD/upstream/key.pem" -out "$WORLD/upstream/cert.pem" 2>/dev/null
}

# upstream_saw FILTER: what jq makes of each request.
upstream_saw() {
    jq -cr "$1" "$WORLD/upstream/log"
}
