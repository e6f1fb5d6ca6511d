"""A stand-in submission: it slides a tile that is not on the board."""

print("Move tile 99 up")
print("Move tile 99 left")
