"""Where the library, the plugins, the configs and the program are."""

import os

LIBRARY = os.path.join("lib", "libmoot.so.1")


def find_prefix() -> str:
    """The wheel's own copy; for the bare sources, MOOT_PREFIX or the checkout's build."""
    package = os.path.dirname(os.path.abspath(__file__))
    places = [
        os.path.join(package, "native"),
        os.environ.get("MOOT_PREFIX") or os.path.normpath(os.path.join(package, "../../../build")),
    ]
    for place in places:
        if os.path.exists(os.path.join(place, LIBRARY)):
            return place
    raise ImportError(
        f"moot: no {LIBRARY} in {' or '.join(places)}; install the package with pip, "
        "or set MOOT_PREFIX to a build or an installation"
    )
