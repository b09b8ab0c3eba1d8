"""The client of the REST API: finding a server, sending requests and resolving names to ids."""
