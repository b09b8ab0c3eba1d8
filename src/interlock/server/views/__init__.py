"""Rows as the JSON that the API shows. A view checks no access: its caller has."""
