"""Methods put together from estimators: the challenge recipes, and the adapter for users' selectors."""
