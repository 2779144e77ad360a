"""Messages grouped by the claim that they are on."""
