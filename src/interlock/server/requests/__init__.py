"""How a request reaches its handler: routes, identity, bodies, queries and answers."""
