@echo off
rem Sets up .venv if need be, then runs `charmtray ARGS`, by default `serve`. For Windows.
setlocal
call "%~dp0environment.cmd" || exit /b 1
"%~dp0..\.venv\Scripts\python.exe" -P -m charmtray %*
exit /b %errorlevel%
