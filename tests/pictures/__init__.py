"""The tests of examples/pictures."""
