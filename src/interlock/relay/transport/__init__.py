"""The Nostr relay on the server's port: Buzz's WebSocket and HTTP routes."""
