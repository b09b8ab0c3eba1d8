"""Attached mode: a bot on another relay, the host, whose channels are mirrored here."""
