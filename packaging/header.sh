#!/bin/sh
# GOED Desktop in one file: this script, a tar file holding unsquashfs, and a SquashFS image.
# The first start unpacks the image into the cache; later ones start from there at once.
set -eu

self=$(readlink -f "$0")
versions="${XDG_CACHE_HOME:-$HOME/.cache}/goed-desktop/program"
program="$versions/@BUILD@"

fail() {
    echo "goed-desktop: $1" >&2
    [ -t 2 ] || notify-send "GOED Desktop" "$1" 2>/dev/null || true
    exit 2
}

unpack() {
    (umask 077 && mkdir -p "$versions") && scratch=$(mktemp -d "$versions/unpacking.XXXXXX") ||
        fail "Cannot write in $versions."
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 130' HUP INT TERM
    [ "$(wc -c <"$self")" -ge @SIZE@ ] || fail "This file is incomplete. Download it again."
    # The tool finds its libraries through ".", since a colon in the path would split it.
    tail -c +$((@TOOLS_AT@ + 1)) "$self" 2>/dev/null | tar -xC "$scratch" &&
        (cd "$scratch" && LD_LIBRARY_PATH=. ./unsquashfs -q -n -no-xattrs -o @IMAGE_AT@ -d new "$self" >&2) ||
        fail "Could not unpack into $versions, which needs @UNPACKED_MB@ MB and must allow programs."
    # The name is taken if another start has just done the same, or if a cleaner has gutted it.
    mv -T "$scratch/new" "$program" 2>/dev/null || [ -x "$program/goed-desktop" ] ||
        { rm -rf "$program" && mv -T "$scratch/new" "$program"; }
    rm -rf "$scratch"
    touch "$program"
    # Other versions go once they have not been started for so long that none can still be open.
    find "$versions" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -rf {} + 2>/dev/null || true
}

add_to_menu() {
    data="${XDG_DATA_HOME:-$HOME/.local/share}"
    mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
    cp "$program/goed-desktop.svg" "$data/icons/hicolor/scalable/apps/"
    quoted=$(printf %s "$self" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    {
        grep -v '^Exec=' "$program/goed-desktop.desktop"
        printf 'Exec="%s" %%f\n' "$quoted"
    } >"$data/applications/goed-desktop.desktop"
    echo "GOED Desktop is in the applications menu. Do this again if you move the file."
}

[ -x "$program/goed-desktop" ] || unpack
touch -c "$program" 2>/dev/null || true
case "${1:-}" in
    --add-to-menu) add_to_menu ;;
    --licences) cat "$program/LICENCES.txt" ;;
    *) exec "$program/goed-desktop" "$@" ;;
esac
exit
