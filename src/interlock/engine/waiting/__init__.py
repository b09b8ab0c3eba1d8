"""Events for runs that have started: those that end a `wait_for`, or meet a `cancel_on`."""
