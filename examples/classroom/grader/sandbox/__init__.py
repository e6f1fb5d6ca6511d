"""The sandbox: a command goes in, and its output comes out.

These modules run in the grader:

    confinement.py   `Sandbox`, which runs a command, and its scratch folders
    permissions.py   which files and environment variables a program may see
    process.py       starts a program, times it, and collects its output
    unix.py          finds and ends a program's children, on Linux and macOS
    windows.py       the same, on Windows

These run in the new process, just before the student's code. They start once
for every run, so they import as little as they can:

    start.py         the script that the grader starts; it calls the launcher
    launcher.py      applies the limits and the rules, then runs the program
    landlock.py      has the Linux kernel enforce the rules, for any language
    audit_hook.py    has Python enforce the rules, on any system
    workers.py       extends the rules to the workers of `multiprocessing`
    caller.py        calls a student's function, for --call
    values.py        writes what that function returned as plain text
"""
