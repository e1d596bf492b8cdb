@echo off
rem Starts Serac. It needs Java 17 or later, from JAVA_HOME or the PATH. SERAC_JAVA_OPTS passes options to the JVM.
setlocal DisableDelayedExpansion

for %%F in ("%~dp0..\lib") do set "SERAC_LIB=%%~fF"
set "SERAC_JAVA="
if defined JAVA_HOME set "SERAC_JAVA=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME for %%F in (java.exe) do set "SERAC_JAVA=%%~$PATH:F"
if not exist "%SERAC_JAVA%" (
    echo serac: Java 17 or later is needed. Install it, or set JAVA_HOME. 1>&2
    exit /b 3
)

rem Rows stay in native code, so the JVM is tuned to start quickly. A server runs long enough for the full compiler.
set "SERAC_TUNING=-XX:Tier4InvocationThreshold=50000 -XX:Tier4CompileThreshold=150000 -XX:Tier4BackEdgeThreshold=200000"
set "SERAC_TUNING=%SERAC_TUNING% -XX:MaxInlineLevel=5 -XX:FreqInlineSize=100 -XX:InlineSmallCode=800"
set "SERAC_TUNING=%SERAC_TUNING% -XX:LoopOptsCount=5 -XX:-LoopUnswitching -XX:LoopMaxUnroll=4 -XX:+UseSerialGC -XX:-UsePerfData"
if "%~1"=="serve" set "SERAC_TUNING=-XX:+UseG1GC -XX:+ExitOnOutOfMemoryError"

"%SERAC_JAVA%" %SERAC_TUNING% -Xss4m --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow ^
    --add-opens=java.base/java.nio=ALL-UNNAMED -Djdk.console=java.base %SERAC_JAVA_OPTS% "-Dserac.lib=%SERAC_LIB%" -cp "%SERAC_LIB%\*" dev.serac.cli.internal.Main %*
exit /b %ERRORLEVEL%
