"""The format of the marks that identify a project's folder, shared by the client and the server."""

# The prefix of a mark, such as an inode, that survives a move but may pass to an unrelated folder.
WEAK_MARK = "~"
