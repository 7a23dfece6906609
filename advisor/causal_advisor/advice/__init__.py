"""From a problem to advice: findings, stress, disclosures and status."""
