/* Runs Sugarcube on the bundled Python. With WINDOW it is Sugarcube.exe, which has no console. Without, it is the
   sugarcube command. Python runs inside this process, so the taskbar shows, and pins, Sugarcube. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 32768
#define DAMAGED L"Sugarcube can't load its files. Install it again."

static int fail(const wchar_t *message) {
#ifdef WINDOW
    MessageBoxW(NULL, message, L"Sugarcube", MB_ICONERROR);
#else
    fwprintf(stderr, L"%ls\n", message);
#endif
    return 2;
}

int wmain(int count, wchar_t **words) {
    static wchar_t path[LONGEST_PATH + MAX_PATH];
    GetModuleFileNameW(NULL, path, LONGEST_PATH);
    *wcsrchr(path, L'\\') = 0;
#ifdef WINDOW
    wcscat(path, L"\\sugarcube-files");
#else
    *wcsrchr(path, L'\\') = 0;
#endif
    /* The wheels find the Visual C++ runtime there. */
    AddDllDirectory(path);
    wcscat(path, L"\\" LIBRARY);
    HMODULE python = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python) return fail(DAMAGED);
    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");

    /* Other programs point these at their own Qt, whose plug-ins would stop ours. */
    _wputenv(L"QT_PLUGIN_PATH=");
    _wputenv(L"QT_QPA_PLATFORM_PLUGIN_PATH=");

    /* -I ignores the user's own Python settings, and -B writes nothing that the uninstaller doesn't know of. */
    wchar_t *all[count + 4];
    memcpy(all, (wchar_t *[]){words[0], L"-I", L"-B", L"-m", L"main"}, 5 * sizeof *all);
    memcpy(all + 5, words + 1, (count - 1) * sizeof *all);
    int status = run(count + 4, all);
#ifdef WINDOW
    if (status == 1 && count <= 2) fail(L"Sugarcube could not start. To see why, type sugarcube in a terminal.");
#endif
    return status;
}
