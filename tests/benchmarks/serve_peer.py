"""A pickled scikit-learn model as a bare ASGI application, with no web framework to slow it."""

import json
import pickle
from collections.abc import Awaitable, Callable
from pathlib import Path

import numpy as np

COLUMNS, FOREST = pickle.loads(Path("forest.pickle").read_bytes())
CLASSES = [str(label) for label in FOREST.classes_]


async def app(
    scope: dict, receive: Callable[[], Awaitable[dict]], send: Callable[[dict], Awaitable[None]]
) -> None:
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message.get("body", b""), message.get("more_body", False)
    if not body:
        return
    x = np.array([[row[name] for name in COLUMNS] for row in json.loads(body)["rows"]])
    predictions = [
        {"prediction": CLASSES[np.argmax(p)], "probabilities": dict(zip(CLASSES, p, strict=True))}
        for p in FOREST.predict_proba(x).tolist()
    ]
    reply = json.dumps({"predictions": predictions}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(reply))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": reply})
