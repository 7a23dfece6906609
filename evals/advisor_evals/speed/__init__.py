"""Speed against peer libraries, on the same inputs and with answers compared."""
