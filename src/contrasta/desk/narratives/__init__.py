"""The desk's narratives: kept up to date in the background, listed, put right and rated."""
