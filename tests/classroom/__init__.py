"""The tests of the programs in examples/classroom."""
