"""Users' documents in, results out."""
