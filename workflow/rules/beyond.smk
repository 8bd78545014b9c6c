# The rules of beyond.
