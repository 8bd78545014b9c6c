# The rules of evaluate.
