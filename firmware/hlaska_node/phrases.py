"""What the build puts in place of a dict of tuples of texts: a fifth of its size in the heap."""


class Phrases:
    """Each line of `text` is a key's repr and then its row, with tabs between."""

    def __init__(self, text: bytes) -> None:
        self._text = text

    def get(self, key: object, default: object = None) -> object:
        start = self._text.find(("\n" + repr(key) + "\t").encode()) + 1
        if not start:
            return default
        return tuple(self._text[start : self._text.find(b"\n", start)].decode().split("\t")[1:])

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: object) -> object:
        row = self.get(key)
        if row is None:
            raise KeyError(key)
        return row
