"""What the Snakefile needs before any job starts: checked config, batches and fingerprints."""
