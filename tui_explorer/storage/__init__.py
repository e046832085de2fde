"""What is kept on disk: folders, preferences, the level catalogue, agents and the scorebook."""
