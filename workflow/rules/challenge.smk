# The rules of challenge.
