@echo off
setlocal
rem Lets the commands that tistory2wp suggests name this file.
set "TISTORY2WP_LAUNCHER=%~f0"
"%~dp0python\python.exe" -m migrator %*
