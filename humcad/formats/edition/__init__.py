"""A score as a notation program needs it: measures of voices, with its analyses as labels."""
