@echo off
title tistory2wp
rem Settings and results are kept beside this file. Unlike cd, pushd also enters a network folder.
pushd "%~dp0"
if not exist python\python.exe goto still_packed
call .\tistory2wp.cmd ui
if errorlevel 1 pause
exit /b

rem Explorer runs a file inside a zip by unpacking that file alone.
:still_packed
chcp 65001 >nul
echo 먼저 압축을 풀어야 합니다. zip 파일을 마우스 오른쪽 버튼으로 눌러 "압축 풀기"를 고른 뒤, 풀린 폴더에서 이 파일을 다시 여세요.
echo Unpack the zip first: right-click it, choose "Extract All", and open this file in the new folder.
pause
exit /b 1
