"""The compiled code. Internal: see docs/architecture.md."""
