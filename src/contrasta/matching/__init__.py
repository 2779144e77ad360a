"""What a text does with a fact-checked claim. It knows no store."""
