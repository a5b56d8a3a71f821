@echo off
rem Opens Sugarcube on Windows, or passes its arguments on as a command.
call "%~dp0setup.cmd"
if not %errorlevel%==0 exit /b 1
"%~dp0..\.venv\Scripts\sugarcube.exe" %*
exit /b %errorlevel%
