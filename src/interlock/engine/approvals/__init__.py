"""Requests for approval, and the answers to them."""
