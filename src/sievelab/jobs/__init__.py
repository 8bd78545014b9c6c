"""One thin entry point for each workflow rule: read the inputs, call the library, write the outputs."""
