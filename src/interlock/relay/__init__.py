"""The built-in Nostr relay, which speaks Buzz's protocol.

`writes` turns the events that members sign into the engine's commands. `host` signs what the
engine publishes. `reads` and `history` answer queries, and `transport` has the sockets and routes.
"""
