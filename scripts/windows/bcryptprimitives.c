/* A stand-in for tests under Wine 8, which lacks the source of random bytes that Rust's libraries use. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
