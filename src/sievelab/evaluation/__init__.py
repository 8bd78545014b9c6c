"""The report on a user's data: whether selection helps, and which features to trust."""
