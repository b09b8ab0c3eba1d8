"""What a server's process holds on its machine: a data folder, a socket and a local token."""
