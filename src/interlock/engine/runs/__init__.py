"""A run once it is admitted: the driver, outside calls, the trace, concurrency and the ending."""
