"""Failures that are not the user's doing."""


class ServiceError(RuntimeError):
    """An outside service failed, even after retries. Nothing that it half said has been acted on."""
