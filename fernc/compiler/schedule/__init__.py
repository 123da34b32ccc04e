"""The passes that fit a program to a GPU. None changes a result; `driver` runs them in order."""
