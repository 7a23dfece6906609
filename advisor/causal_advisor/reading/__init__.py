"""From words to a problem whose every number has a source."""
