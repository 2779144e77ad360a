"""Articles from files, folders, URLs and standard input."""

from contrasta.readers.inputs import read, read_upload

__all__ = ["read", "read_upload"]
