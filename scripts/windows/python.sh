# Makes Pythons for Windows on Linux. For scripts/package and scripts/wine to source, from the checkout's root.
source scripts/debian.sh

PYTHON_VERSION=3.13
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sugarcube-windows
# A Linux Python of the same version, which picks the wheels and writes the same byte code.
tools=$cache/tools-$PYTHON_VERSION/bin/python

need() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || { echo "Install $program, and run this again." >&2; exit 1; }
    done
}

# Usage: conda_python FOLDER [OPTION OR PACKAGE]...
conda_python() {
    rm -rf "$1"
    CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --always-copy --override-channels --channel conda-forge \
        --prefix "$@" "python=$PYTHON_VERSION"
}

tools_pip() {
    "$tools" -m pip --quiet --disable-pip-version-check "$@"
}

prepare_tools() {
    command -v micromamba >/dev/null || {
        echo "Install micromamba, which fetches Python from conda-forge, and run this again. Debian doesn't have it." >&2
        exit 1
    }
    "$tools" -m pip --version &>/dev/null || conda_python "${tools%/bin/python}" pip
    tools_pip install --root-user-action ignore --constraint constraints.txt packaging pillow
}

# Usage: windows_python FOLDER REQUIREMENT...
windows_python() {
    conda_python "$1" --platform win-64
    # pip judges a requirement's markers by the system that it runs on, and so misses tzdata.
    tools_pip install --root-user-action ignore --no-compile --no-warn-conflicts --upgrade --only-binary :all: \
        --platform win_amd64 --constraint constraints.txt --target "$1/Lib/site-packages" tzdata "${@:2}"
}

# Usage: copy_checkout FOLDER
copy_checkout() {
    rm -rf "$1"
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1"
}
