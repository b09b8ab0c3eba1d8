"""The built-in Nostr relay, which speaks Buzz's protocol.

`writes` turns the events that members sign into the engine's commands. `host` signs what the
engine publishes. `history` answers queries, and `transport` has the sockets and routes.
"""
