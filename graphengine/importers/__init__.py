"""Files, folders, data frames and other databases in; episodes and facts out."""
