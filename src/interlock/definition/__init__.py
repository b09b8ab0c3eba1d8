"""Text to checked values: YAML with positions, schema, expressions, templates and schedules."""
