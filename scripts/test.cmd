@echo off
rem Runs the tests on Windows. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" dev
if not %errorlevel%==0 exit /b 1
cd /d "%~dp0.."
.venv\Scripts\python.exe -m pytest -n auto --maxprocesses 4 %*
exit /b %errorlevel%
