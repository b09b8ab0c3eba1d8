"""A run from start to finish: admission, driving, outside calls, the trace and the ending."""
