"""The classes that run a model on images: `Segmenter`, `Detector` and `Descriptor`."""
