"""The one exception for mistakes that a user can mend."""


class WsdError(ValueError):
    """Bad input or a missing resource. The message names the cause and the remedy."""
