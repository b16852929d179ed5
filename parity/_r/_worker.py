"""The process that embeds R. It answers pickled requests on its standard streams.

Embedded R is not thread-safe, cannot be forked and may crash, so it never shares a process with
the user's program. Only lists, dicts, text and NumPy vectors cross, the doubles as bits.
"""

import os
import pickle
import queue
import shutil
import sys
import threading
from pathlib import Path
from typing import IO, Any

import numpy as np


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever R prints must stay out of the replies
    pending: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, pending), daemon=True).start()

    def reply(status: str, value: Any) -> None:
        pickle.dump((status, value), replies)
        replies.flush()

    try:
        r = _EmbeddedR()
    except Exception as error:
        reply("error", f"{type(error).__name__}: {error}")
        return
    reply("ok", None)
    while True:
        function, arguments = pending.get()
        try:
            reply("ok", r.call(function, arguments))
        except r.error_type as error:
            reply("error", str(error).strip())


def _listen(requests: IO[bytes], pending: queue.Queue[Any]) -> None:
    """Pass requests on, and end the process with its parent even while R is busy."""
    try:
        while True:
            pending.put(pickle.load(requests))
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)  # its scratch, which a killed parent leaves
        os._exit(0)


class _EmbeddedR:
    def __init__(self) -> None:
        import rpy2.rinterface as ri
        from rpy2.rinterface_lib import embedded

        embedded.set_initoptions(("parity", "--quiet", "--no-save", "--no-restore"))
        ri.initr()
        self._ri = ri
        self.error_type = embedded.RRuntimeError
        self._harness = ri.baseenv["new.env"](parent=ri.globalenv)
        for path in sorted(Path(__file__).parent.glob("*.R")):
            ri.baseenv["sys.source"](ri.StrSexpVector([str(path)]), envir=self._harness)

    def call(self, function: str, arguments: dict[str, Any]) -> Any:
        converted = {name: self._to_r(value) for name, value in arguments.items()}
        return self._from_r(self._harness[function](**converted))

    def _to_r(self, value: Any) -> Any:
        ri = self._ri
        if value is None:
            return ri.NULL
        if isinstance(value, str):
            return ri.StrSexpVector([value])
        if isinstance(value, dict):
            converted = self._to_r(list(value.values()))
            if value:
                converted.do_slot_assign("names", ri.StrSexpVector(list(value)))
            return converted
        if isinstance(value, list | tuple):
            return ri.ListSexpVector([self._to_r(item) for item in value])
        vector = np.atleast_1d(value)
        if vector.dtype.kind in "OU":
            return ri.StrSexpVector([ri.NA_Character if x is None else x for x in vector.tolist()])
        if vector.dtype.kind == "b":
            return ri.BoolSexpVector(vector.tolist())
        kind = ri.FloatSexpVector if vector.dtype.kind == "f" else ri.IntSexpVector
        cells = np.ascontiguousarray(vector, np.float64 if vector.dtype.kind == "f" else np.intc)
        return kind.from_memoryview(memoryview(cells)) if len(cells) else kind([])

    def _from_r(self, value: Any) -> Any:
        """Lists become lists or dicts, text a list, raw vectors bytes, and numbers doubles."""
        ri = self._ri
        if value is ri.NULL or value.typeof == ri.RTYPES.NILSXP:
            return None
        if value.typeof == ri.RTYPES.VECSXP:
            items = [self._from_r(item) for item in value]
            return dict(zip(value.names, items)) if "names" in value.list_attrs() else items
        if value.typeof == ri.RTYPES.STRSXP:
            return [None if text is ri.NA_Character else text for text in value]
        if value.typeof == ri.RTYPES.RAWSXP:
            return np.array(value).tobytes()
        if value.typeof != ri.RTYPES.REALSXP:
            value = ri.baseenv["as.double"](value)
        # Not `memoryview()`: rpy2's drops a reference to None, which in time aborts Python 3.11.
        return np.array(value, dtype=float).ravel("F") if len(value) else np.empty(0)


if __name__ == "__main__":
    main()
