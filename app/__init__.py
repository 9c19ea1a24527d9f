"""The two faces of Onefold: the command and the studio."""
