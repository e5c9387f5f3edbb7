# shellcheck shell=bash
# has_quarters FILE WIDTH HEIGHT: the PPM has this size, and the colours of quarters.c.
has_quarters() {
  [ "$(sed -n '2{p;q}' "$1")" = "$2 $3" ] || fail "$1 is not $2 x $3"
  local runs row=$(($2 / 2))
  runs=$(tail -c $((3 * $2 * $3)) "$1" | od -An -v -tx1 -w3 | uniq -c | tr -d ' ' | sed -n '1,2p;$p')
  [ "$runs" = "${row}ff0000"$'\n'"${row}00ff00"$'\n'"${row}ffffff" ] || fail "$1 holds $runs"
}
