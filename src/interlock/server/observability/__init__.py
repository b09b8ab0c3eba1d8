"""What a server reports about itself: logs, metrics and traces."""
