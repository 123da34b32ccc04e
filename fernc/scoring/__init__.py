"""`eval`: each kind of model against its own kind of ground truth."""
