"""What a client and the server agree on about the marks that identify a project's folder."""

# Begins a mark that survives a move, but that an unrelated folder may inherit, such as an inode.
WEAK_MARK = "~"
