"""What a member asks for. The API and the relay both call these."""
