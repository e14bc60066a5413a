@echo off
rem Sets up all that the tests need, a browser included, then runs `pytest ARGS`. For Windows.
rem Tests that are marked slow are left out, unless the first argument is --all.
setlocal
call "%~dp0environment.cmd" --extra test
if errorlevel 1 exit /b 1
rem Before 3.13, Python misreads the environment's own note of a path that is not plain ASCII.
set "PYTHONPATH=%~dp0.."
set "python=%~dp0..\.venv\Scripts\python.exe"
set "edge=%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe"
if not defined CHARMTRAY_BROWSER if exist "%edge%" set "CHARMTRAY_BROWSER=%edge%"
if not defined CHARMTRAY_BROWSER "%python%" -m playwright install --only-shell chromium
set "marks=not slow"
set arguments=%*
if "%~1"=="--all" set "marks="
if "%~1"=="--all" set arguments=%arguments:~5%
rem A file stays with one worker, which then starts its browser or server once.
if not defined arguments set arguments=--numprocesses auto --dist loadfile "%~dp0..\tests"
"%python%" -X utf8 -P -m pytest -m "%marks%" %arguments%
exit /b %errorlevel%
