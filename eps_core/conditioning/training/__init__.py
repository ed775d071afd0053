"""What a group is given: trials in their notation, phases, and their order."""
