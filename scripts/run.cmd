@echo off
rem Sets up .venv if need be, then runs `charmtray ARGS`, by default `serve`. For Windows.
setlocal
call "%~dp0environment.cmd"
if errorlevel 1 exit /b 1
rem Before 3.13, Python misreads the environment's own note of a path that is not plain ASCII.
set "PYTHONPATH=%~dp0.."
"%~dp0..\.venv\Scripts\python.exe" -P -m charmtray %*
exit /b %errorlevel%
