"""The only code that calls a URL that a user wrote."""
