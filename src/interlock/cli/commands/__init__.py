"""One module for each command or group of commands, and the helpers that several of them share."""
