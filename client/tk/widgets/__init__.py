"""Pages are built from these widgets."""
