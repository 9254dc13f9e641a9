; A stand-in for what Inno Setup installed for version 0.1: its folder, key and uninstaller.
Unicode true
OutFile "${INSTALLER}"
RequestExecutionLevel user
SilentInstall silent
SilentUnInstall silent
InstallDir "$LOCALAPPDATA\Programs\ROC Workbench"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ROC Workbench_is1"

Section
    SetOutPath "$INSTDIR\_internal"
    File /oname=python311.dll "${__FILE__}"
    WriteUninstaller "$INSTDIR\unins000.exe"
    WriteRegStr HKCU "${KEY}" "Inno Setup: App Path" $INSTDIR
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\unins000.exe"'
SectionEnd

Section Uninstall
    Delete "$INSTDIR\_internal\python311.dll"
    DeleteRegKey HKCU "${KEY}"
    Delete "$INSTDIR\unins000.exe"
    RMDir "$INSTDIR\_internal"
    RMDir $INSTDIR
SectionEnd
