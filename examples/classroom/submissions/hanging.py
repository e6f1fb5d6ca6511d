"""A stand-in submission: it never ends."""

import time

while True:
    time.sleep(1)
