"""Attached mode: Interlock runs as a bot in another chat system, which is called the host.

This package has everything that is the same for all hosts. Each subpackage speaks one host's
protocol behind the `Adapter` interface of `adapter.py`. `link.py` is the place to start reading.
"""
