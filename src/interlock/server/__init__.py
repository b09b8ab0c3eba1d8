"""The HTTP surface: REST and webhooks."""
