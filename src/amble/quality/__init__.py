"""What is good or suspect in clips and models."""
