"""The web console: static files that talk to the API, and the cookie that they sign in with."""
