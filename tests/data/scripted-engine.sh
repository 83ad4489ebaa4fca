#!/bin/sh
# A USI engine for tests. Its Nth argument is its answer when N-1 moves have been played: a word
# for `bestmove`, optionally followed by `/PONDER`, or one of the misdeeds below. Past the last
# argument it resigns. The option Score is its score, and Log a file for the commands it gets;
# the variable ENGINE_LOG names that file from the start.

script="$*"
score=0
log=${ENGINE_LOG:-/dev/null}

answer() {
    # shellcheck disable=SC2086
    set -- $script
    action=resign
    if [ "$played" -lt $# ]; then
        shift "$played"
        action=$1
    fi
    echo "info depth 1 score cp $score nodes 100 nps 1000"
    case $action in
        crash) echo "out of memory" >&2; exit 3 ;;
        hang) sleep 600 & echo "child $!" >>"$log"; wait ;;
        flood) yes | tr -d '\n' ;;
        late) read -r _; echo "bestmove resign" ;;
        */*) echo "bestmove ${action%/*} ponder ${action#*/}" ;;
        *) echo "bestmove $action" ;;
    esac
}

while read -r line; do
    echo "$line" >>"$log"
    # shellcheck disable=SC2086
    set -- $line
    case $line in
        usi) printf 'option name %s type string\n' Score Log MaxMovesToDraw; echo usiok ;;
        isready) echo readyok ;;
        "setoption name Score "*) score=$5 ;;
        "setoption name Log "*) log=${line#* value } ;;
        "position startpos moves "*) played=$(($# - 3)) ;;
        "position sfen "*" moves "*) played=$(($# - 7)) ;;
        position*) played=0 ;;
        "go ponder"*) ;;
        go* | ponderhit) answer ;;
        stop) echo "bestmove resign" ;;
        quit) exit ;;
    esac
done
