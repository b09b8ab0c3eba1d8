"""The event kinds that Interlock reads or writes."""

from enum import IntEnum


class Kind(IntEnum):
    REACTION = 7
    MESSAGE = 9
    HTTP_AUTH = 27235
    DIFF = 40008
    NOTICE = 40099
