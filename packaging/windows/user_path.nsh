; Puts a folder on the user's PATH, and takes it off.
; NSIS's own strings end at 1,024 characters and would cut a long PATH short. So the text stays in
; a buffer, where Windows' functions work on it. A character takes two bytes.
!include LogicLib.nsh
!include WinCore.nsh
!include WinMessages.nsh

!define /ifndef ERROR_FILE_NOT_FOUND 2
!define /ifndef REG_EXPAND_SZ 2
; RRF_RT_REG_SZ, RRF_RT_REG_EXPAND_SZ and RRF_NOEXPAND: text, with each %NAME% left as it is.
!define UNEXPANDED_TEXT 0x10000006
; Windows allows a variable 32,767 characters. The buffer has room for a folder beyond that.
!define MOST_PATH_BYTES 65536
!define BUFFER_BYTES 70000

!define Buffer $R0
; The PATH itself, which starts at the buffer's second character.
!define Text $R1
!define Type $R2
!define Entry $R3
!define Found $R4
!define IsRead $R5

; Fills the buffer with ";PATH;", so that each entry lies between semicolons, and seeks the folder.
!macro ReadPath FOLDER
    System::Alloc ${BUFFER_BYTES}
    Pop ${Buffer}
    System::Call 'kernel32::lstrcpyW(p R0, w ";")'
    IntPtrOp ${Text} ${Buffer} + 2
    System::Call 'advapi32::RegGetValueW(p ${HKEY_CURRENT_USER}, w "Environment", w "Path", \
        i ${UNEXPANDED_TEXT}, *i .R2, p R1, *i ${MOST_PATH_BYTES}) i .R6'
    StrCpy ${IsRead} yes
    ${If} $R6 == ${ERROR_FILE_NOT_FOUND}
        StrCpy ${Type} ${REG_EXPAND_SZ}
    ${ElseIf} $R6 != 0
        StrCpy ${IsRead} no
    ${EndIf}
    StrCpy ${Found} 0
    ${If} ${IsRead} == yes
    ${AndIf} "${FOLDER}" != ""
        StrCpy ${Entry} ";${FOLDER};"
        System::Call 'kernel32::lstrcatW(p R0, w ";")'
        System::Call 'shlwapi::StrStrIW(p R0, w R3) p .R4'
    ${EndIf}
!macroend

!macro WritePath
    System::Call 'kernel32::lstrlenW(p R1) i .R6'
    ${If} $R6 <= 1
        DeleteRegValue HKCU Environment Path
    ${Else}
        ; The closing semicolon becomes the text's end.
        IntOp $R7 $R6 * 2
        IntPtrOp $R6 ${Buffer} + $R7
        System::Call '*$R6(&i2 0)'
        System::Call 'advapi32::RegSetKeyValueW(p ${HKEY_CURRENT_USER}, w "Environment", \
            w "Path", i R2, p R1, i R7)'
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; RESULT is 0 if it is not.
!macro IsOnPath FOLDER RESULT
    !insertmacro ReadPath "${FOLDER}"
    StrCpy ${RESULT} ${Found}
    System::Free ${Buffer}
!macroend

!macro AddToPath FOLDER
    !insertmacro ReadPath "${FOLDER}"
    ${If} ${IsRead} == no
        MessageBox MB_ICONEXCLAMATION "Your PATH could not be read, so it is unchanged." /SD IDOK
    ${ElseIf} ${Found} P= 0
        System::Call 'kernel32::lstrlenW(p R1) i .R6'
        ${If} $R6 == 1
            ; It was empty.
            System::Call 'kernel32::lstrcpyW(p R0, w R3)'
        ${Else}
            StrCpy ${Entry} "${FOLDER};"
            System::Call 'kernel32::lstrcatW(p R0, w R3)'
        ${EndIf}
        !insertmacro WritePath
    ${EndIf}
    System::Free ${Buffer}
!macroend

!macro RemoveFromPath FOLDER
    !insertmacro ReadPath "${FOLDER}"
    ${If} ${Found} P<> 0
        ; What follows ";FOLDER" moves up to take its place.
        StrLen $R6 ";${FOLDER}"
        IntOp $R6 $R6 * 2
        IntPtrOp $R6 ${Found} + $R6
        System::Call 'kernel32::lstrlenW(p R6) i .R7'
        IntOp $R7 $R7 + 1
        IntOp $R7 $R7 * 2
        System::Call 'kernel32::RtlMoveMemory(p R4, p R6, p R7)'
        !insertmacro WritePath
    ${EndIf}
    System::Free ${Buffer}
!macroend
