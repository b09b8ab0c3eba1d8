"""The HTTP server: the REST API, webhooks and the console's files."""
