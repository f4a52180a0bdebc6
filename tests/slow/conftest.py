from tests.stack.conftest import obedient_model

__all__ = ["obedient_model"]
