/* The whole plugin boundary, in C99. docs/abi.md has the rules; in short:
 *
 * Ownership. A pointer argument is borrowed for the length of the call unless it says otherwise.
 * Threads.   [shared]: may run on several threads at once for one instance, and changes nothing.
 *            [exclusive]: no other call on that instance is running; the thread may be any.
 * Versions.  A struct that starts with `size` only ever grows at its end. Its writer sets `size` to
 *            its own sizeof; its reader takes the fields beyond that as zero. Other structs never
 *            change. A reader ignores flags that it does not know.
 * Errors.    A function that fails writes a message and returns MOOT_FAILED. Nothing is thrown
 *            across the boundary, and the outputs of a failed call are not read.
 */
#ifndef MOOT_ABI_H
#define MOOT_ABI_H

#include "moot/abi/abilities.h"
#include "moot/abi/component.h"
#include "moot/abi/graph.h"
#include "moot/abi/kinds.h"

#endif
