"""Host arithmetic, in a subset of Python that is also printed as JavaScript, Java and C."""
