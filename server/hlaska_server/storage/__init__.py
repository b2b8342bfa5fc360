"""The game folder: its log, keys, runs, lock and backups."""
