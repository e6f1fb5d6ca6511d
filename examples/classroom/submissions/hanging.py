"""A stand-in submission: it never ends."""

while True:
    pass
