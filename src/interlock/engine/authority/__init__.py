"""Who may read or do what, and which secrets and names a workflow may use."""
