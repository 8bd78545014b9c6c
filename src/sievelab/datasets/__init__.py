"""Public data sets: their catalogue, fetching, readers, and the one form in which any set is stored."""
