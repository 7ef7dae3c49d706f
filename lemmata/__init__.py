"""Write a claim about clustering once; get an exact counterexample, or what was covered."""

import lazy_loader

# The public names stand in __init__.pyi. Loading them on demand keeps pytest and --help quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
