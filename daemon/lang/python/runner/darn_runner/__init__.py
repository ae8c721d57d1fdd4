"""darn's runner for Python: answers the requests of proto/runner.md."""
