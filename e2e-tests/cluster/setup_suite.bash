# Chooses the program that serves the module, and says which.

setup_suite() {
  # shellcheck source=e2e-tests/lib/process.bash
  source "$(dirname "${BASH_SOURCE[0]}")/../lib/process.bash"
  local missing reason="WEBHOOK asks for it"
  if [[ -z ${WEBHOOK:-} ]]; then
    # policy-server takes only a module that kwctl has annotated.
    missing=$(missing_programs policy-server kwctl)
    WEBHOOK=${missing:+stand-in}
    reason="not on PATH: $missing"
  fi
  export WEBHOOK=${WEBHOOK:-policy-server}
  case $WEBHOOK in
    policy-server) echo "# The module runs in Kubewarden's policy-server." >&3 ;;
    stand-in) echo "# The module runs in the stand-in webhook, NOT in policy-server ($reason)." >&3 ;;
    *) echo "WEBHOOK must be policy-server or stand-in, not $WEBHOOK" >&2 && return 1 ;;
  esac
}
