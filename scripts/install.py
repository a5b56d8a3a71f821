"""Installs the checkout and the pinned versions into the environment that runs this, unless it has them already.

Arguments name extras from pyproject.toml. scripts/setup and scripts/setup.cmd end with this.
"""

import compileall
import subprocess
import sys
import zlib
from pathlib import Path


def main(extras: str) -> int:
    stamp = Path(sys.prefix, f"installed-{extras or 'app'}")
    inputs = (bytes(Path.cwd()), Path("pyproject.toml").read_bytes(), Path("constraints.txt").read_bytes())
    wanted = str(zlib.crc32(b"".join(inputs)))
    if stamp.exists() and stamp.read_text() == wanted:
        return 0
    print("Installing Python packages into .venv. The first time takes a minute or two.", file=sys.stderr)
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt")
    if status := subprocess.call([*pip, "--editable", f".[{extras}]" if extras else "."], stdout=sys.stderr):
        return status
    for package in ("core", "gui"):
        compileall.compile_dir(package, quiet=1)
    stamp.write_text(wanted)
    return 0


if __name__ == "__main__":
    sys.exit(main(",".join(sys.argv[1:])))
