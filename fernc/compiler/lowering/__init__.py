"""What each form of model computes, as IR. Nothing here knows of a GPU or a profile."""
