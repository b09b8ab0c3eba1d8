"""Reads YAML 1.2 into nodes that keep their positions, and reads typed values from them.

    reader = Reader("a.test.yaml")
    root = read_document(source, reader)
    if root and (top := reader.map(root, "the test")):
        top.check_keys(["name"])
        name = top.text("name", required=True)

Problems are collected in `reader.diagnostics`. Only `decode_source` raises on bad input.
"""

from interlock.definition.document.compose import read_document
from interlock.definition.document.nodes import Entry, List, Map, Node, Scalar
from interlock.definition.document.problems import Problems, listed, quoted
from interlock.definition.document.reader import MapReader, Reader
from interlock.definition.document.source import decode_source

__all__ = [
    "Entry",
    "List",
    "Map",
    "MapReader",
    "Node",
    "Problems",
    "Reader",
    "Scalar",
    "decode_source",
    "listed",
    "quoted",
    "read_document",
]
