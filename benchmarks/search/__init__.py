"""How soon each contender refutes false claims, in the manner of ETNA."""
