"""Result files: written atomically, and stamped with their format version."""
