"""Training and measuring the kind of model that ships."""
