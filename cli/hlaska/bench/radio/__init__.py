"""`hlaska bench radio`: three ways to get records to HQ, over the same simulated air."""
