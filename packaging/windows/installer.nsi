; NSIS's recipe for the installer. build.py defines VERSION, FOLDER, ICON and INSTALLER.
Unicode true
ManifestDPIAware true
SetCompressor /SOLID lzma
; Many hospital laptops give their users no administrator rights.
RequestExecutionLevel user

!define NAME "ROC Workbench"
!define PROGRAM "${NAME}.exe"
!define UNINSTALLER "Uninstall ${NAME}.exe"
!define FILE_LIST "installed-files.txt"
!define PROJECT_TYPE "RocWorkbench.Project"
!define CLASSES "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
; Version 0.1 was installed by Inno Setup.
!define INNO_KEY "${UNINSTALL_KEY}_is1"

Name "${NAME}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
BrandingText "${NAME} ${VERSION}"
; Half of an installation is of no use.
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${NAME} installer"
VIAddVersionKey LegalCopyright "MIT License"

!include FileFunc.nsh
!include Integration.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include TextFunc.nsh
!include WinVer.nsh
!include x64.nsh
!include user_path.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_PAGE_HEADER_TEXT "Install ${NAME} ${VERSION}"
!define MUI_PAGE_HEADER_SUBTEXT "For your account only. No administrator is needed."
!define MUI_COMPONENTSPAGE_TEXT_TOP "Any earlier version is replaced. Your projects, data and \
    settings stay as they are."
!define MUI_COMPONENTSPAGE_TEXT_COMPLIST "Tick the second box only if you want to type commands \
    in a terminal."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "${NAME} is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu. Double-click a project to open it."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${PROGRAM}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your projects, data and settings \
    stay as they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var PreviousFolder

; Windows lets nobody write to a running program. It is never ended here: it may hold unsaved work.
!macro AwaitClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "${NAME} is running. Save your work and close it, then click Retry." \
            /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro AwaitProgramsClosed FOLDER
    !insertmacro AwaitClosed "${FOLDER}\${PROGRAM}"
    !insertmacro AwaitClosed "${FOLDER}\roc-app.exe"
!macroend

; Only what was installed goes. A folder stays if the user has saved anything in it.
!macro RemoveListedFiles FOLDER
    ClearErrors
    FileOpen $0 "${FOLDER}\${FILE_LIST}" r
    ${IfNot} ${Errors}
        ${Do}
            FileReadUTF16LE $0 $1
            ${TrimNewLines} $1 $1
            ${IfThen} $1 == "" ${|} ${Break} ${|}
            Delete "${FOLDER}\$1"
            RMDir "${FOLDER}\$1"
        ${Loop}
        FileClose $0
        Delete "${FOLDER}\${FILE_LIST}"
        Delete "${FOLDER}\${UNINSTALLER}"
        RMDir "${FOLDER}"
    ${EndIf}
!macroend

Function RemoveInnoInstallation
    ReadRegStr $1 HKCU "${INNO_KEY}" "Inno Setup: App Path"
    ReadRegStr $2 HKCU "${INNO_KEY}" UninstallString
    ${IfThen} $2 == "" ${|} Return ${|}
    !insertmacro AwaitProgramsClosed $1
    ExecWait "$2 /VERYSILENT /SUPPRESSMSGBOXES /NORESTART"
    ; A copy of the uninstaller goes on working. It deletes the original last, then empty folders.
    ${For} $3 1 60
        Sleep 1000
        ${IfNotThen} ${FileExists} "$1\unins*.exe" ${|} ${Break} ${|}
    ${Next}
    Sleep 1000
    DeleteRegKey HKCU "${INNO_KEY}"
FunctionEnd

Section "${NAME}" ProgramSection
    SectionIn RO
    !insertmacro AwaitProgramsClosed $INSTDIR
    ${If} $PreviousFolder != ""
        !insertmacro AwaitProgramsClosed $PreviousFolder
        !insertmacro RemoveListedFiles $PreviousFolder
    ${EndIf}
    Call RemoveInnoInstallation

    ; These come first, so that an installation that fails half way can still be removed.
    SetOutPath $INSTDIR
    File "${FOLDER}\${FILE_LIST}"
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "${NAME}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\${PROGRAM}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    SectionGetSize ${ProgramSection} $0
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
    File /r "${FOLDER}\*"

    ; The shortcut starts in this folder.
    SetOutPath $PROFILE
    CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${PROGRAM}"
    WriteRegStr HKCU "${CLASSES}\.rocproj" "" "${PROJECT_TYPE}"
    WriteRegStr HKCU "${CLASSES}\${PROJECT_TYPE}" "" "${NAME} project"
    WriteRegStr HKCU "${CLASSES}\${PROJECT_TYPE}\DefaultIcon" "" "$INSTDIR\${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\${PROJECT_TYPE}\shell\open\command" "" '"$INSTDIR\${PROGRAM}" "%1"'
    ${NotifyShell_AssocChanged}
SectionEnd

Section /o "Put the command roc-app on PATH" PathSection
    !insertmacro AddToPath $INSTDIR
SectionEnd

Section "-Take off PATH what is no longer wanted"
    ${IfNot} ${SectionIsSelected} ${PathSection}
    ${OrIf} $PreviousFolder != $INSTDIR
        !insertmacro RemoveFromPath $PreviousFolder
    ${EndIf}
SectionEnd

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastBuild} 17763
        MessageBox MB_ICONSTOP "${NAME} needs 64-bit Windows 10 (version 1809) or later." /SD IDOK
        Abort
    ${EndIf}
    ReadRegStr $PreviousFolder HKCU "${UNINSTALL_KEY}" InstallLocation
    ; An upgrade keeps the choice that was made before.
    !insertmacro IsOnPath $PreviousFolder $0
    ${GetParameters} $1
    ClearErrors
    ${GetOptions} $1 /ADDTOPATH $1
    ${IfNot} ${Errors}
    ${OrIf} $0 P<> 0
        !insertmacro SelectSection ${PathSection}
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro AwaitProgramsClosed $INSTDIR
    !insertmacro RemoveListedFiles $INSTDIR
    !insertmacro RemoveFromPath $INSTDIR
    Delete "$SMPROGRAMS\${NAME}.lnk"
    ; Another program may have taken the ending over.
    ReadRegStr $0 HKCU "${CLASSES}\.rocproj" ""
    ${If} $0 == "${PROJECT_TYPE}"
        DeleteRegKey HKCU "${CLASSES}\.rocproj"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${PROJECT_TYPE}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
    ${NotifyShell_AssocChanged}
SectionEnd
