# Runs Windows programs under Wine. For scripts to source, from the checkout's root.
source scripts/windows/python.sh

# Wine 8's own C runtime and colour library lack functions that numpy and Qt call, and its WMI stops Python.
export WINEDLLOVERRIDES="ucrtbase,mscms=n,b;_wmi.pyd,winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d"
export WINEDEBUG=-all LC_ALL=C.UTF-8
unset QT_QPA_PLATFORM

install_missing git wine wine64 gcc-mingw-w64-x86-64-win32
need git wine x86_64-w64-mingw32-gcc

# Python can't use the handles that Wine makes of a terminal or a file, but it can use a pipe.
piped() {
    wine "$@" </dev/null 2>&1 | cat
}

# Makes a Python with all that the tests need, and again when that changes.
prepare_python() {
    python=$cache/python
    local wanted requirements
    wanted=$(cat pyproject.toml constraints.txt scripts/windows/*.sh | cksum)
    [[ $(cat "$python/installed" 2>/dev/null) != "$wanted" ]] || return 0
    prepare_tools
    mapfile -t requirements < <("$tools" -c 'import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *project["optional-dependencies"]["dev"], sep="\n")')
    windows_python "$python" "${requirements[@]}"
    # Wine 8 lacks this call, and Python does without it if it is gone.
    echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/sitecustomize.py"
    echo "$wanted" >"$python/installed"
}

# Usage: stand_in LIBRARY FUNCTION... Each function does nothing, and returns 0.
stand_in() {
    printf '__declspec(dllexport) void *%s(void) { return 0; }\n' "${@:2}" |
        x86_64-w64-mingw32-gcc -shared -x c - -o "$system/$1"
}

# Makes a new Windows in $work, with stand-ins for what Windows has and Wine 8 lacks. It is removed at the end.
start_windows() {
    work=$(mktemp -d)
    export WINEPREFIX=$work/windows
    trap 'cd /; wineserver -k || true; wineserver -w; rm -rf "$work"' EXIT
    DISPLAY= wine winecfg -v win10 &>/dev/null
    wineserver -k || true
    wineserver -w
    local system=$WINEPREFIX/drive_c/windows/system32
    cp --remove-destination "$python/ucrtbase.dll" "$system"
    x86_64-w64-mingw32-gcc -shared scripts/windows/bcryptprimitives.c -o "$system/bcryptprimitives.dll"
    stand_in mscms.dll GetColorProfileFromHandle CloseColorProfile WcsCreateIccProfile OpenColorProfileW
    stand_in icuuc.dll $(x86_64-w64-mingw32-objdump -p "$python/Lib/site-packages/PySide6/Qt6Core.dll" |
        grep -oE '\b(ucnv|UCNV)_\w+')
    # Started here, Wine's services hold none of our pipes open.
    wineserver -p
    wine cmd /c exit &>/dev/null
}
