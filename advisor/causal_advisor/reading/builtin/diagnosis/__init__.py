"""What a test result or a symptom says about its cause."""
