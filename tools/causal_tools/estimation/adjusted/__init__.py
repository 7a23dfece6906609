"""Estimators that adjust for measured covariates, and the checks that go with them."""
