"""HQ. docs/architecture.md says what each folder is for."""

from typing import Any

# What only HQ's own pages read. The state, events and tasks have types of their own.
Json = dict[str, Any]
