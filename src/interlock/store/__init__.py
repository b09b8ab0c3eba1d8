"""All SQL and migrations, with SQLite and PostgreSQL behind one interface."""
