"""The script that starts every run. It loads the launcher and calls it."""

import os
import sys

if __name__ == "__main__":
    here = os.path.dirname(os.path.realpath(__file__))
    usual_path = [folder for folder in sys.path if folder != here]
    usual_modules = set(sys.modules)
    sys.path[:] = [os.path.dirname(here), *usual_path]
    launcher = __import__("sandbox.launcher").launcher
    sys.path[:] = usual_path
    launcher.main(usual_modules)
