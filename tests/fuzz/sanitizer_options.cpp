// Clang 16 misjudges where glibc keeps the thread-local storage of a plugin, and its leak check
// then crashes at exit.
extern "C" const char* __asan_default_options() { return "intercept_tls_get_addr=0"; }
