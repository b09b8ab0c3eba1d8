"""The Nostr protocol, as the built-in relay and Buzz's adapter both use it."""
