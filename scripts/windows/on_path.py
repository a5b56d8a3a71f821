"""With `add` or `remove`, changes the user's PATH for the sugarcube command. The installer ships and runs this.

NSIS can't do it: it cuts any text at 1,024 characters, and many a PATH is longer.
"""

import sys
from pathlib import Path

if sys.platform == "win32":
    import winreg

    ours = str(Path(__file__).with_name("bin"))
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            text, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            text, kind = "", winreg.REG_EXPAND_SZ
        folders = [folder for folder in text.split(";") if folder.lower() != ours.lower()] if text else []
        if sys.argv[1] == "add":
            folders.append(ours)
        if folders:
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))
        elif text:
            winreg.DeleteValue(key, "Path")
