"""The language itself: control flow, evaluation, environments and conditions."""
