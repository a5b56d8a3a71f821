@echo off
rem Makes .venv with the pinned versions, on Windows. Safe to run again. Arguments name extras from pyproject.toml.
setlocal
cd /d "%~dp0.."
if exist .venv\Scripts\pip.exe goto install

set "suits=import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12), (3, 13), (3, 14)] or 'AMD64' not in sys.version)"
set python=
for %%p in ("python" "py -3.14" "py -3.13" "py -3.12" "py -3.11") do if not defined python call :try %%p
if not defined python (
    echo Sugarcube needs Python 3.11, 3.12, 3.13 or 3.14, in its 64-bit build for Intel and AMD. 1>&2
    exit /b 1
)
call %python% -m venv --clear .venv
if not %errorlevel%==0 exit /b 1

:install
.venv\Scripts\python.exe scripts\install.py %*
exit /b %errorlevel%

:try
call %~1 -c "%suits%" >nul 2>&1
if %errorlevel%==0 set "python=%~1"
exit /b 0
