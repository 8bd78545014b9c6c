"""What the workflow needs from Python: checked config, fingerprints, resources, and what is stale."""
