"""Taking a failed run up again, or running its event again."""
