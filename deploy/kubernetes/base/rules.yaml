# The operator's rules, layered over the built-in ones.
version: 1
