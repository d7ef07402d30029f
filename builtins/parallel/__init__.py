"""The interface of R's parallel package. The work is done in turn, in this session."""
