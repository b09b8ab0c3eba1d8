"""Nostr: keys, signed events and the proof that an HTTP request comes from a key."""
