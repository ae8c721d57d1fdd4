# shellcheck shell=bash
# What build-aux/demo and build-aux/test share. Both run at the top of the checkout.

heading() {
    if [[ -t 1 && -z ${NO_COLOR-} ]]; then
        printf '\n\033[1m%s\033[0m\n' "$1"
    else
        printf '\n== %s\n' "$1"
    fi
}

# build FOLDER [OPTION...]: configures, if that is new, and builds in a folder of build-aux/out.
build() {
    local folder=$1
    shift
    mkdir -p "$folder"
    [[ -f $folder/Makefile ]] || (cd "$folder" && ../../../configure --quiet "$@")
    make_in "$folder"
}

make_in() {
    make --no-print-directory --jobs="$(nproc)" --directory="$1" "${@:2}"
}
