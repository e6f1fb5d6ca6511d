"""A stand-in submission: it slides a tile off the board."""

print("1 U\n" * 100, end="")
