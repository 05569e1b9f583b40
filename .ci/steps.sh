# shellcheck shell=bash
# Runs the steps of a script, and logs their times. The processor's time is what to cut, since
# steps run side by side.

failed=()

# Usage: step NAME COMMAND...
# A step that fails does not stop the later ones. `finish` then fails.
step() {
  local TIMEFORMAT="== $1: %0R s, with %0U + %0S s on the processor"
  time "${@:2}" || failed+=("$1")
}

finish() {
  ((${#failed[@]} == 0)) && return
  printf 'error: this step failed: %s\n' "${failed[@]}" >&2
  exit 1
}
