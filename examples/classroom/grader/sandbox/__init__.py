"""The sandbox: a command goes in, and its output comes out."""
