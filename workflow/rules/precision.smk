# The rules of precision.
