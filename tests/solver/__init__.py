"""The tests of tile_game.py."""
