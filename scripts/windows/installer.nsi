; Installs Sugarcube for one user. scripts/package defines VERSION.
; The chosen folder gets only three entries, each with Sugarcube in its name, so it may hold other things too.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include files.nsh

!define PROGRAM "$INSTDIR\Sugarcube.exe"
!define HOME "$INSTDIR\sugarcube-files"
!define UNINSTALLER "Uninstall Sugarcube.exe"
!define SHORTCUT "$SMPROGRAMS\Sugarcube.lnk"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sugarcube"
!define ENDING_KEY "Software\Classes\.sugarcube"
!define TYPE "Sugarcube.Analysis"
!define TYPE_KEY "Software\Classes\${TYPE}"
!define /math LONGEST_FOLDER 258 - ${LONGEST_NAME}

Name Sugarcube
OutFile installer.exe
BrandingText "Sugarcube ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Sugarcube"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Sugarcube
VIAddVersionKey FileDescription "Sugarcube Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON icon.ico
!define MUI_UNICON icon.ico
!define MUI_WELCOMEFINISHPAGE_BITMAP side.bmp
!define MUI_PAGE_HEADER_TEXT "Install Sugarcube ${VERSION}"
!define MUI_PAGE_HEADER_SUBTEXT "See how good a model's predictions are, and where to put the cutoff."
!define MUI_DIRECTORYPAGE_TEXT_TOP "Sugarcube is installed for you alone, and needs no administrator. \
    It replaces any version that you installed before, and keeps your analyses and settings."
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Sugarcube is ready"
!define MUI_FINISHPAGE_TEXT "It is in the Start menu. To see what it does, click Sugar cubes on its welcome page."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "Open Sugarcube"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Sugarcube will be removed. Your data, analyses and settings stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse MESSAGE
    MessageBox MB_ICONEXCLAMATION "${MESSAGE}" /SD IDOK
    SetErrorLevel 2
    Abort
!macroend

; Windows lets nobody write to a library that a program has loaded. Every Python has one of this name.
!macro WaitUntilClosed FOLDER
    ${DoWhile} ${FileExists} "${FOLDER}\sugarcube-files\python3.dll"
        ClearErrors
        FileOpen $0 "${FOLDER}\sugarcube-files\python3.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
                "Sugarcube is open. Save your work, close it, and click Retry." /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

!macro ChangePath HOW
    nsExec::ExecToLog '"${HOME}\python.exe" -I -B "${HOME}\on_path.py" ${HOW}'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} 17763
        !insertmacro Refuse "Sugarcube needs Windows 10, version 1809, or later."
    ${EndIf}
FunctionEnd

Function CheckFolder
    StrLen $0 $INSTDIR
    ${If} $0 > ${LONGEST_FOLDER}
        !insertmacro Refuse "That folder's path is too long. Choose one of ${LONGEST_FOLDER} characters or fewer."
    ${EndIf}
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro Refuse "You can't write to $INSTDIR. Choose a folder of your own."
    ${EndIf}
    Delete $0
    RMDir $INSTDIR
FunctionEnd

; Only a version's own uninstaller knows its files. With _?= it runs where it is, so that we can wait for it.
!macro RemoveVersionIn FOLDER
    ${If} ${FileExists} "${FOLDER}\${UNINSTALLER}"
        !insertmacro WaitUntilClosed "${FOLDER}"
        DetailPrint "Removing the version in ${FOLDER}"
        ExecWait '"${FOLDER}\${UNINSTALLER}" /S _?=${FOLDER}'
        Delete "${FOLDER}\${UNINSTALLER}"
        RMDir "${FOLDER}"
    ${EndIf}
!macroend

Section
    ; A silent installation has skipped the page that checks.
    Call CheckFolder
    ReadRegStr $1 HKCU "${APP_KEY}" InstallLocation
    ${If} $1 != ""
        !insertmacro RemoveVersionIn $1
    ${EndIf}
    !insertmacro RemoveVersionIn $INSTDIR

    ; These come first, so that an installation that stops halfway can be removed too.
    SetOutPath $INSTDIR
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${APP_KEY}" DisplayName Sugarcube
    WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APP_KEY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${APP_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
    WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1

    DetailPrint "Copying Sugarcube's files"
    ; Naming thousands of files takes longer than writing them.
    SetDetailsPrint none
    File /r app/*

    WriteRegStr HKCU "${ENDING_KEY}" "" "${TYPE}"
    WriteRegStr HKCU "${TYPE_KEY}" "" "Sugarcube analysis"
    WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro AnnounceFileTypes
    !insertmacro ChangePath add
    ; The app starts in this folder, so its file dialogs do too.
    SetOutPath $DOCUMENTS
    CreateShortcut "${SHORTCUT}" "${PROGRAM}"
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed $INSTDIR
    !insertmacro ChangePath remove
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${TYPE_KEY}"
    ReadRegStr $0 HKCU "${ENDING_KEY}" ""
    ${If} $0 == "${TYPE}"
        DeleteRegKey HKCU "${ENDING_KEY}"
    ${EndIf}
    !insertmacro AnnounceFileTypes
    DetailPrint "Removing Sugarcube's files"
    SetDetailsPrint none
    !insertmacro DeleteFiles
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir $INSTDIR
    DeleteRegKey HKCU "${APP_KEY}"
SectionEnd
