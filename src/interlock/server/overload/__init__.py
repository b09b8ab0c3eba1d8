"""The bounds that keep a busy server answering: budgets, rates and idle connections."""
