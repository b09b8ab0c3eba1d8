"""What the commands print: text, tables, diagnostics and progress."""
