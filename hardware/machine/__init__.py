"""The Pi itself, which has no screen: its Wi-Fi, its power and its health."""
