@echo off
rem Brings .venv up to date for run.cmd and test.cmd. It chooses a Python as common.sh does.
setlocal
set "folder=%~dp0..\.venv"
set found=
if defined PYTHON call :try "%PYTHON%"
if exist "%folder%\installed-charmtray" call :try "%folder%\Scripts\python.exe"
call :try py -3.13
call :try py -3.12
call :try py -3.11
call :try py -3.14
call :try python
if not defined found goto none
%found% -I "%~dp0environment.py" "%folder%" %*
exit /b %errorlevel%

:none
echo Charmtray needs Python 3.11 or newer and found none; install 3.13 from python.org, or set PYTHON to its path. 1>&2
exit /b 1

:try
if defined found exit /b 0
%* -I -S -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1
if %errorlevel% equ 0 set found=%*
exit /b 0
