"""Usage: bundle.py PYTHON APP. Moves what the app needs of a Windows Python into the folder that gets installed.

It also writes files.nsh, the installer's list of that folder.
"""

import compileall
import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from py_compile import PycInvalidationMode

from packaging.requirements import Requirement

LIBRARY = f"python{sys.version_info.major}{sys.version_info.minor}"
# Not the Universal C Runtime, which is part of Windows.
AT_THE_TOP = ("DLLs", "Lib", "python.exe", "python3*.dll", "zlib.dll", "vcruntime140*", "msvcp140*")
FOR_THE_STANDARD_LIBRARY = ("ffi-*.dll", "lib*.dll")
UNUSED = (
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "pydoc_data", "sqlite3", "test", "tkinter", "venv")),
    *(f"DLLs/{name}" for name in ("_sqlite3*", "_tkinter*", "*_test*", "xx*", "*.ico")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "share", "pip", "pip-*", "*/direct_url.json")),
    *(f"Lib/site-packages/{name}" for name in ("pyarrow/include", "pyarrow/src", "pyqtgraph/examples")),
    *(f"Lib/site-packages/pyarrow/*{name}*" for name in ("flight", "substrait")),
    *(f"**/*.{ending}" for ending in ("whl", "pyi", "pyx", "pxd", "pxi", "lib", "a", "h")),
    "**/tests",
    "**/__pycache__",
)
# pyqtgraph imports more of Qt than the window does.
QT_MODULES = "Core|Gui|Widgets|Svg|OpenGL|OpenGLWidgets|Test"
USED_OF_QT = re.compile(
    rf"Qt6?({QT_MODULES})\.(dll|pyd)|pyside6\.abi3\.dll|\w+\.py|support/.*"
    r"|plugins/(iconengines/.*|imageformats/q(svg|ico|jpeg)\.dll|platforms/q(windows|offscreen)\.dll|styles/.*)"
)
PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comctl32|comdlg32|crypt32|d3dcompiler_47|d3d9|d3d11|d3d12|dbghelp|dwmapi"
    r"|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msvcrt|ncrypt|netapi32|ntdll|ole32|oleaut32|pdh"
    r"|powrprof|propsys|psapi|rpcrt4|secur32|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|version"
    r"|webservices|winhttp|wininet|winmm|ws2_32|wtsapi32)\.dll"
)
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
QT_NOTICE = """Qt and Qt for Python (PySide6 and Shiboken) are copyright The Qt Company Ltd. and others, and are used
unchanged under the GNU Lesser General Public License, version 3. You may replace them, in Lib\\site-packages.
The Qt Project publishes their source code.
"""


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def gather(python: Path, home: Path) -> None:
    for path in [path for pattern in AT_THE_TOP for path in python.glob(pattern)]:
        path.rename(home / path.name)
    for path in [path for pattern in FOR_THE_STANDARD_LIBRARY for path in python.glob(f"Library/bin/{pattern}")]:
        path.rename(home / "DLLs" / path.name)
    for pattern in UNUSED:
        for path in sorted(home.glob(pattern), reverse=True):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    qt = home / "Lib/site-packages/PySide6"
    for path in sorted(qt.rglob("*"), reverse=True):
        if path.is_file() and not USED_OF_QT.fullmatch(path.relative_to(qt).as_posix()):
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    shutil.copy(Path(__file__).with_name("on_path.py"), home)
    # With this file, Python looks for modules nowhere else.
    (home / f"{LIBRARY}._pth").write_text("DLLs\nLib\nLib\\site-packages\n")


def missing_packages(home: Path) -> set[str]:
    """Those that are required only on Windows, which pip on Linux passes over."""
    folders = [str(home / "Lib/site-packages")]
    windows = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt", "platform_machine": "AMD64"}
    wanted = [Requirement(line) for package in distributions(path=folders) for line in package.requires or ()]
    names = {one.name for one in wanted if not one.marker or one.marker.evaluate(windows)}
    return {name for name in names if not any(distributions(name=name, path=folders))}


def missing_libraries(app: Path) -> set[str]:
    """Running under Wine would not show these, since Wine has a Visual C++ runtime of its own."""
    programs = [path for path in files_in(app) if path.suffix in (".dll", ".pyd", ".exe")]
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "--private-headers", *programs])
    wanted = {name.decode().lower() for name in re.findall(rb"DLL Name: (\S+)", headers)}
    return {name for name in wanted - {path.name.lower() for path in programs} if not PART_OF_WINDOWS.fullmatch(name)}


def gather_licences(python: Path, home: Path) -> None:
    folder = home / "Licences"
    libraries = {path.name for path in (*home.glob("*.dll"), *home.glob("DLLs/*.dll"))}
    for record in python.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if libraries & {Path(name).name for name in package["files"]}:
            shutil.copytree(Path(package["extracted_package_dir"], "info/licenses"), folder / package["name"])
    for record in home.glob("Lib/site-packages/*.dist-info"):
        for path in files_in(record):
            if LICENCE_FILE.search(str(name := path.relative_to(record))):
                target = folder / record.stem / name.as_posix().removeprefix("licenses/")
                target.parent.mkdir(parents=True, exist_ok=True)
                path.rename(target)
    (folder / "Qt").mkdir()
    (folder / "Qt/NOTICE.txt").write_text(QT_NOTICE)
    for licence in ("LGPL-3", "GPL-3"):
        shutil.copy(f"/usr/share/common-licenses/{licence}", folder / f"Qt/{licence}.txt")
    for tool in ("nsis", "mingw-w64-common"):
        shutil.copy(f"/usr/share/doc/{tool}/copyright", folder / f"{tool}.txt")


def list_for_installer(app: Path) -> str:
    """The uninstaller deletes these files by name, and a folder only once it is empty, so the user's own are safe."""
    paths = {str(path.relative_to(app)).replace("/", "\\"): path.is_dir() for path in sorted(app.rglob("*"))}
    return "\n".join(
        (
            f"!define LONGEST_NAME {max(map(len, paths))}",
            f"!define KILOBYTES {sum(path.stat().st_size for path in files_in(app)) // 1024}",
            "!macro DeleteFiles",
            *(f'{"RMDir" if paths[name] else "Delete"} "$INSTDIR\\{name}"' for name in reversed(paths)),
            "!macroend\n",
        )
    )


def main(python: Path, app: Path) -> None:
    home = app / "sugarcube-files"
    gather(python, home)
    if missing := missing_packages(home) | missing_libraries(app):
        sys.exit(f"The installer would lack {', '.join(sorted(missing))}.")
    gather_licences(python, home)
    # Unchecked, since installing may change the files' times, and Python would then compile them at every start.
    unchecked = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(home / "Lib", quiet=1, workers=0, stripdir=str(app), invalidation_mode=unchecked):
        sys.exit(1)
    Path("files.nsh").write_text(list_for_installer(app))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
