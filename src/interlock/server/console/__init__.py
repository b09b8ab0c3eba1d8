"""The web console: static files that call the REST API."""
