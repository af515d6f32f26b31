/* Libraries that must not load; a macro chooses which. */
#include <moot/abi.h>
#include <stdlib.h>

#if defined(NO_ENTRY)
int some_other_function(void) { return 0; }

#elif defined(UNRESOLVED)
const moot_plugin* defined_nowhere(void);
const moot_plugin* moot_plugin_entry(void) { return defined_nowhere(); }

#elif defined(NULL_ENTRY)
const moot_plugin* moot_plugin_entry(void) { return NULL; }

#elif defined(ABORTS)
const moot_plugin* moot_plugin_entry(void) { abort(); }

#else
#ifndef VERSION
#define VERSION MOOT_ABI_VERSION
#endif

/* With the right version, its fault is a component that has no functions. */
const moot_plugin* moot_plugin_entry(void) {
  static const moot_component hollow = {
      .size = sizeof hollow, .kind = MOOT_CLASSIFIER, .name = "hollow"};
  static const moot_component* const components[] = {&hollow};
  static const moot_plugin plugin = {sizeof plugin, VERSION, 1, components};
  return &plugin;
}
#endif
