"""Protocols: how trials are drawn, fitted and scored."""
